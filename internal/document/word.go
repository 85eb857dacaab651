package document

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

const (
	maxWordXML = 256 << 20 // the unpacked markup, which is some ten times its text

	// Markup beyond a few MiB that packs tighter than this is no text, and would be slow to refuse.
	smallWordXML   = 4 << 20
	tightestPacked = 200

	maxWordDepth = 1000 // of elements
)

var (
	wordBody     = regexp.MustCompile(`^word/document\d*\.xml$`)
	wordMargins  = regexp.MustCompile(`^word/(?:header\d*|footer\d*|footnotes|endnotes)\.xml$`)
	headingStyle = regexp.MustCompile(`(?i)^heading\s*([1-6])$`)
)

func isWord(data []byte) bool {
	return bytes.HasPrefix(data, []byte("PK\x03\x04")) && bytes.Contains(data, []byte("word/document"))
}

// readWord reads the body, and after it the headers, footers and notes. Tracked changes count as accepted.
func readWord(ctx context.Context, data []byte, d *Document) error {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return damagedWord(err)
	}
	var files []*zip.File
	var size uint64
	for _, file := range archive.File {
		switch {
		case wordBody.MatchString(file.Name):
			files = slices.Insert(files, 0, file)
		case wordMargins.MatchString(file.Name):
			files = append(files, file)
		case file.Name == "word/comments.xml":
			d.assume("has comments, which were left out")
			continue
		default:
			continue
		}
		// The zip reader fails a file that is longer than it says.
		if size += min(file.UncompressedSize64, maxWordXML+1); size > maxWordXML {
			return fmt.Errorf("unpacks to more than %d MiB; split it", maxWordXML>>20)
		}
	}
	if size > smallWordXML && size/uint64(len(data)) > tightestPacked {
		return fmt.Errorf("unpacks to more than %d times its size, as a zip bomb does; save it as text or PDF", tightestPacked)
	}
	if len(files) == 0 || !wordBody.MatchString(files[0].Name) {
		return damagedWord(errors.New("it has no body"))
	}
	var f flow
	for _, file := range files {
		f.separate("\n\n")
		if err := layOutWord(ctx, &f, file, d); err != nil {
			return err
		}
	}
	d.Text = f.String()
	return nil
}

func damagedWord(cause error) error {
	return fmt.Errorf("is a damaged Word file (%w); open it and save it again", cause)
}

func layOutWord(ctx context.Context, f *flow, file *zip.File, d *Document) error {
	source, err := file.Open()
	if err != nil {
		return damagedWord(err)
	}
	defer source.Close()
	decoder := xml.NewDecoder(source)
	var style runStyle
	for depth := 0; ctx.Err() == nil; {
		token, err := decoder.Token()
		switch t := token.(type) {
		case xml.StartElement:
			style.note(t)
			var isOpen bool
			if isOpen, err = openWordElement(f, decoder, t, style, d); isOpen {
				depth++
			}
		case xml.EndElement:
			depth--
			switch t.Name.Local {
			case "tr":
				f.closeRow()
			case "p":
				f.lead = ""
				f.separate("\n")
			}
		}
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return damagedWord(err)
		case depth > maxWordDepth:
			return damagedWord(errors.New("its parts are nested too deep"))
		case len(f.out) > maxText:
			return errTooMuchText
		}
	}
	return ctx.Err()
}

// openWordElement reports whether the element is still open, or was read to its end.
func openWordElement(f *flow, decoder *xml.Decoder, e xml.StartElement, style runStyle, d *Document) (isOpen bool, err error) {
	switch e.Name.Local {
	case "t":
		var text string
		err := decoder.DecodeElement(&text, &e)
		if style.hidden {
			d.skip("hidden text")
		} else {
			f.write(style.mark(text))
		}
		return false, err
	case "del", "moveFrom", "rPrChange", "pPrChange", "Fallback", "tabs": // a Fallback repeats what stands before it
		return false, decoder.Skip()
	case "tab", "ptab":
		f.write("\t")
	case "br", "cr", "p": // a text box has paragraphs within a paragraph
		f.separate("\n")
	case "noBreakHyphen":
		f.write("-")
	case "tr":
		f.openRow()
	case "tc":
		f.openCell()
	case "den":
		f.write("/")
	case "sup":
		f.write("^")
	case "oMath":
		d.skip("the layout of a formula")
	case "sym":
		d.skip("a character from a symbol font")
	case "altChunk", "subDoc":
		d.skip("another document inside it")
	case "pic", "imagedata", "chart", "relIds", "object": // relIds is a diagram
		d.skip("a picture or chart")
	case "pStyle":
		for _, a := range e.Attr {
			if level := headingStyle.FindStringSubmatch(a.Value); level != nil {
				f.lead = strings.Repeat("#", int(level[1][0]-'0')) + " "
			}
		}
	}
	return true, nil
}

// A runStyle is the formatting of a run that changes what its text means.
type runStyle struct{ raised, struck, hidden bool }

func (s *runStyle) note(e xml.StartElement) {
	has := func(values ...string) bool {
		return slices.ContainsFunc(e.Attr, func(a xml.Attr) bool { return a.Name.Local == "val" && slices.Contains(values, a.Value) })
	}
	switch e.Name.Local {
	case "r":
		*s = runStyle{}
	case "vertAlign":
		s.raised = has("superscript")
	case "strike", "dstrike":
		s.struck = s.struck || !has("0", "false", "off")
	case "vanish":
		s.hidden = !has("0", "false", "off")
	}
}

func (s runStyle) mark(text string) string {
	if s.raised {
		text = raised(text)
	}
	if s.struck {
		text = struck(text)
	}
	return text
}
