package document_test

import (
	"encoding/base64"
	"encoding/xml"
	"fmt"
	"mime"
	"mime/quotedprintable"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"tandem/internal/document"
	"tandem/internal/fuzztext"
)

var wordMarkup = fuzztext.Words(`<p>|</p>|<r><t>1</t></r>|<p><r><t>a</t></r></p>|<r>|</r>|<t>|</t>|<tr><tc>|</tc></tr>|<tc/>|<br/>|<tab/>|<ptab/>|<del>|</del>|<vanish/>|<strike/>|` +
	`<vertAlign val="superscript"/>|<pStyle val="Heading2"/>|<f><num><t>1</t></num><den><t>2</t></den></f>|<sup><t>2</t></sup>|<sym char="F0B1"/>|<altChunk/>|&#13;|<![CDATA[<]]>`)

// letters returns a text's letters and digits, and the places among them where something else stands.
func letters(text string) (kept string, gaps []int) {
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Digit) }) {
		kept += word
		gaps = append(gaps, len(kept))
	}
	return kept, gaps
}

// shownByWord returns the text of a body, with a blank wherever Word shows two pieces apart.
func shownByWord(body string) (text string, hasObject bool) {
	for d := xml.NewDecoder(strings.NewReader(body)); ; {
		token, err := d.Token()
		if err != nil {
			return text, hasObject
		}
		switch e := token.(type) {
		case xml.StartElement:
			switch piece := ""; e.Name.Local {
			case "t":
				_ = d.DecodeElement(&piece, &e) // the next token has the error too
				text += piece
			case "del", "moveFrom", "rPrChange", "pPrChange", "Fallback", "tabs":
				_ = d.Skip()
			case "p", "br", "cr", "tab", "ptab", "tr", "den", "sup":
				text += " "
			case "sym", "altChunk":
				hasObject = true
			}
		case xml.EndElement:
			if e.Name.Local == "p" {
				text += " "
			}
		}
	}
}

func FuzzWordTextIsWholeAndItsPiecesStayApart(f *testing.F) {
	f.Add(`<p><pPr><pStyle val="Heading1"/></pPr><r><t>Pay </t></r><del><r><t>60</t></r></del></p><tbl><tr><tc><p><r><t>3</t></r></p></tc><tc><p><r><t>4</t></r></p></tc></tr></tbl>`)
	f.Fuzz(func(t *testing.T, body string) {
		body = "<document>" + wordMarkup.Spell(body) + "</document>"
		d, err := document.Read(t.Context(), "a.docx", []byte(zipped(t, "word/document.xml", body)))
		if err != nil || len(d.Unread) > 0 {
			return
		}
		shown, hasObject := shownByWord(body)
		want, wantGaps := letters(shown)
		got, gaps := letters(d.Text)
		if got != want || hasObject || slices.ContainsFunc(wantGaps, func(at int) bool { return !slices.Contains(gaps, at) }) {
			t.Fatalf("%s reads %q, with nothing unread", body, d.Text)
		}
	})
}

// printable leaves of a text what a person can type.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && !unicode.IsPrint(r) || r == utf8.RuneError {
			return -1
		}
		return r
	}, text)
}

func oneLine(text string) string { return strings.Join(strings.Fields(printable(text)), " ") }

// mailPart writes a text in one of the ways that mail programs do.
func mailPart(text string, way uint8) string {
	charset := "utf-8"
	if latin, err := charmap.ISO8859_1.NewEncoder().String(text); err == nil && way&1 != 0 {
		charset, text = "ISO-8859-1", latin
	}
	head := `Content-Type: text/plain; charset="` + charset + "\"\nContent-Transfer-Encoding: "
	if way&2 != 0 {
		return head + "base64\n\n" + base64.StdEncoding.EncodeToString([]byte(text)) + "\n"
	}
	var body strings.Builder
	w := quotedprintable.NewWriter(&body)
	w.Write([]byte(text))
	w.Close()
	return head + "Quoted-Printable\n\n" + strings.NewReplacer("\r\n", "\n", "-", "=2D").Replace(body.String()) + "\n"
}

var mailWords = fuzztext.Words("é|日本|\n|\n\n|--b0|From |=|=?|?=|Subject: | |\"|;|<b>")

func FuzzAMailGivesEachOfItsTextsInOrder(f *testing.F) {
	f.Add("Café", "Dear Ann,\nhello", []byte{0, 7, 9, 14})
	f.Fuzz(func(t *testing.T, subject, text string, ways []byte) {
		subject, text = oneLine(mailWords.Spell(subject)), strings.TrimSpace(printable(mailWords.Spell(text)))+"."
		source, want, attached := mailPart(text, 0), []string{text}, 0
		for i, way := range ways[:min(len(ways), 8)] {
			own := fmt.Sprint(i, text)
			multipart := func(kind, first, second string) string {
				return fmt.Sprintf("Content-Type: multipart/%s;\n boundary=b%d\n\n--b%[2]d\n%s--b%[2]d\n%[4]s--b%[2]d--\n", kind, i, first, second)
			}
			switch way >> 2 % 5 {
			case 0:
				source, want = multipart("mixed", source, mailPart(own, way)), append(want, own)
			case 1:
				source = multipart("alternative", source, mailPart(own, way))
			case 2:
				source, attached = multipart("mixed", source, fmt.Sprintf("Content-Disposition: attachment; filename=f%d\n%s", i, mailPart(own, way))), attached+1
			case 3:
				source, want = "Content-Type: message/rfc822\n\nFrom: a@b.example\n"+source, slices.Insert(want, 0, "a@b.example")
			case 4:
				source, want = fmt.Sprintf("Content-Type: message/rfc822\n\nTo: a\nTo: b%d\n%s", i, source), slices.Insert(want, 0, fmt.Sprint("b", i))
			}
		}
		written := mime.BEncoding.Encode("utf-8", subject+"é")
		if latin, err := charmap.ISO8859_1.NewEncoder().String(subject + "é"); err == nil && len(ways)%3 == 1 && !strings.Contains(subject, "=?") && len(latin) == len(subject)+1 {
			written = latin // as old programs send it
		}
		if source = "Subject: " + written + "\n" + source; len(ways)%2 == 1 {
			source = strings.ReplaceAll(source, "\n", "\r\n")
		}
		d := read(t, "a.eml", source)
		rest, found := strings.CutPrefix(d.Text, "Subject: "+subject+"é\n")
		for i := 0; found && i < len(want); i++ {
			_, rest, found = strings.Cut(rest, want[i])
		}
		if !found || strings.TrimSpace(rest) != "" || len(d.Unread) != attached {
			t.Fatalf("%q reads %q, with %q unread", source, d.Text, d.Unread)
		}
	})
}

var calendarWords = fuzztext.Words("é|日本|\n|\\|\\n|,|;|:|\"|mailto:|END:VEVENT|20250304| ")

func FuzzAnEventReadsBackAndACutCalendarSaysSo(f *testing.F) {
	f.Add("Plan, then do", "Room 4;\nbring a pen", uint8(75), false, uint16(9))
	f.Fuzz(func(t *testing.T, title, note string, width uint8, lower bool, cut uint16) {
		title, note = oneLine(calendarWords.Spell(title))+".", printable(calendarWords.Spell(note))+"."
		escape := strings.NewReplacer(`\`, `\\`, ",", `\,`, ";", `\;`, "\n", `\n`).Replace
		event := "BEGIN:VEVENT\r\n"
		for _, p := range [][2]string{{"SUMMARY", escape(title)}, {"DTSTART;TZID=", "20250304T093000"}, {"DESCRIPTION", escape(note)}, {"COMMENT", escape(title)}} {
			if lower {
				p[0] = strings.ToLower(p[0])
			}
			line := strings.Replace(p[0], "=", "=Europe/Oslo", 1) + ":" + p[1]
			for n := max(int(width), 32); len(line) > n; line = line[n:] { // a fold may part a character's bytes
				event += line[:n] + "\r\n "
			}
			event += line + "\r\n"
		}
		event += "END:VEVENT\r\n"
		source := "BEGIN:VCALENDAR\r\n" + event + event + "END:VCALENDAR"
		want := "Event: " + title + "\nStarts: 2025-03-04 09:30 Europe/Oslo\nDescription: " + note + "\nComment: " + title + "\n"
		if d := read(t, "a.ics", source); d.Text != want+"\n"+want || len(d.Notices)+len(d.Unread) > 0 {
			t.Fatalf("%q reads %q, with %q and %q", source, d.Text, d.Notices, d.Unread)
		}
		source = source[:1+int(cut)%(len(source)-1)]
		if d, err := document.Read(t.Context(), "a.ics", []byte(source)); err == nil && len(d.Notices)+len(d.Unread) == 0 {
			t.Fatalf("%q was cut, and reads %q", source, d.Text)
		}
	})
}
