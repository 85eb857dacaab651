package document_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"tandem/internal/document"
	"tandem/internal/fuzztext"
)

var markup = fuzztext.Words("<p>|</p>|<r><t>|</t></r>|<tbl><tr><tc>|<del>|<br/>|<table><tr><td>|<li>|<pre>|<blockquote>|<script>|<sup>|&#x0;|&amp;|\r\n|\n\n|--b\n|" +
	"Content-Type: text/html; charset=latin1\n|Content-Type: message/rfc822\n|Content-Transfer-Encoding: base64\n|=?utf-8?q?=FF?=|=E9|" +
	"BEGIN:VEVENT\n|END:VEVENT\n|RRULE:FREQ=DAILY\n|;TZID=X|# |```|\xff|\xff\xfe|\x1b[1m")

func FuzzAFileIsTextInPassagesOrIsNamed(f *testing.F) {
	names := []string{"a.md", "a.html", "a.eml", "a.ics", "a.docx"}
	for i, text := range []string{
		"# A\r\nOne. Two.\n",
		"<h1>A</h1><ul><li>x<s>y</s></ul><table><tr><th>a<td>b</table>",
		"From: a@b.example\nSubject: s\nContent-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/plain\n\nHi\n--b--\n",
		"BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:s\nDTSTART:20250303T090000Z\nEND:VEVENT\nEND:VCALENDAR\n",
		"<document><body><p><r><t>Hi</t></r></p></body></document>",
	} {
		f.Add(text, uint8(i))
	}
	bare := func(text string) string { return strings.Join(strings.Fields(text), "") }
	f.Fuzz(func(t *testing.T, data string, kind uint8) {
		name, data := names[int(kind)%len(names)], markup.Spell(data)
		if name == "a.docx" {
			data = zipped(t, "word/document.xml", data)
		}
		d, err := document.Read(t.Context(), name, []byte(data))
		if err != nil {
			if !strings.Contains(err.Error(), name) {
				t.Fatalf("the error %q does not name %s", err, name)
			}
			return
		}
		var joined string
		for _, p := range d.Split(40) {
			if joined += p.Text; !strings.HasPrefix(d.Text[p.Start:], p.Text) || d.Place(p.Start) == "" {
				t.Fatalf("%+v is no passage of %q", p, d.Text)
			}
		}
		if !utf8.ValidString(d.Text) || bare(joined) != bare(d.Text) {
			t.Fatalf("%s with %q reads %q, and its passages %q", name, data, d.Text, joined)
		}
	})
}
