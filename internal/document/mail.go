package document

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/emersion/go-message"
	_ "github.com/emersion/go-message/charset" // for mail that is not UTF-8
	"github.com/emersion/go-message/mail"

	"tandem/internal/textfile"
)

const maxMailDepth = 20

// readMail gives the main headers and the text, with that of any enclosed mail. Attachments are only named.
func readMail(_ context.Context, data []byte, d *Document) (err error) {
	if text, ok := textfile.Decode(data); ok {
		data = []byte(strings.TrimLeft(text, "\r\n"))
	}
	if !bytes.Contains(data, []byte("\n")) {
		data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	}
	if bytes.HasPrefix(data, []byte("From ")) { // a mailbox's separator
		_, data, _ = bytes.Cut(data, []byte("\n"))
	}
	text, err := d.mailText(bytes.NewReader(data), 0)
	if err != nil {
		return fmt.Errorf("is not well-formed mail (%w)", err)
	}
	d.Text = unixLines(text)
	return nil
}

func (d *Document) mailText(source io.Reader, depth int) (string, error) {
	entity, err := message.Read(source)
	if err = d.tolerate(err); err != nil {
		return "", err
	}
	var head strings.Builder
	for _, key := range []string{"From", "To", "Cc", "Date", "Subject"} {
		if value := d.headerText(entity.Header, key); value != "" {
			head.WriteString(key + ": " + value + "\n")
		}
	}
	body, err := d.partText(entity, depth)
	return head.String() + "\n" + body, err
}

// headerText joins the lines that have a key. Old programs write them in their own character set.
func (d *Document) headerText(header message.Header, key string) string {
	var values []string
	for fields := header.FieldsByKey(key); fields.Next(); {
		if value, _ := fields.Text(); value != "" { // after an error it is the value as written
			values = append(values, value)
		}
	}
	text := strings.Join(values, ", ")
	if !utf8.ValidString(text) {
		text, _ = textfile.DecodeWindows([]byte(text))
		d.assume("has a %s line that is not UTF-8, so it was read as Windows-1252", key)
	}
	return text
}

// tolerate passes over an unknown character set or encoding, which leaves the part usable.
func (d *Document) tolerate(err error) error {
	if message.IsUnknownCharset(err) || message.IsUnknownEncoding(err) {
		d.assume("may be garbled: %v", err)
		return nil
	}
	return err
}

func (d *Document) partText(part *message.Entity, depth int) (string, error) {
	kind, _, _ := part.Header.ContentType()
	disposition, _, _ := part.Header.ContentDisposition()
	switch {
	case depth > maxMailDepth:
		return "", errors.New("its parts are nested too deep")
	case strings.HasPrefix(kind, "multipart/"):
		return d.partsText(part.MultipartReader(), kind == "multipart/alternative", depth)
	case kind == "message/rfc822":
		text, err := d.mailText(part.Body, depth+1)
		return "---------- Forwarded message ----------\n" + text, err
	case disposition == "attachment" || kind != "text/plain" && kind != "text/html" && kind != "":
		name, _ := (&mail.AttachmentHeader{Header: part.Header}).Filename()
		d.skip("the attachment " + cmp.Or(name, kind))
		return "", nil
	}
	data, err := io.ReadAll(part.Body)
	if err != nil {
		return "", err
	}
	text, err := d.decode(data)
	if err != nil || kind != "text/html" {
		return text, err
	}
	return htmlText(text)
}

// partsText joins the parts, or takes the first of several alternatives that has any text.
func (d *Document) partsText(parts message.MultipartReader, alternatives bool, depth int) (string, error) {
	var texts []string
	for !alternatives || len(texts) == 0 {
		part, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // a wrapped EOF means that the mail is cut short
			break
		}
		if err = d.tolerate(err); err != nil {
			return "", err
		}
		text, err := d.partText(part, depth+1)
		if err != nil {
			return "", err
		}
		if strings.TrimSpace(text) != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n\n"), nil
}
