package document_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"tandem/internal/document"
)

func read(t *testing.T, name, data string) *document.Document {
	t.Helper()
	d, err := document.Read(t.Context(), name, []byte(data))
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func wantText(t *testing.T, d *document.Document, text string, unread ...string) {
	t.Helper()
	if strings.TrimSpace(d.Text) != text || len(d.Unread) != len(unread) {
		t.Fatalf("%s reads %q, with %q unread", d.Name, d.Text, d.Unread)
	}
	for i, part := range unread {
		if !strings.Contains(d.Unread[i], part) {
			t.Errorf("%q does not name %s", d.Unread[i], part)
		}
	}
}

func zipped(t *testing.T, namesAndTexts ...string) string {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for i := 0; i < len(namesAndTexts); i += 2 {
		file, err := w.Create(namesAndTexts[i])
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprint(file, namesAndTexts[i+1])
	}
	w.Close()
	return b.String()
}

// pdf has a page for each text.
func pdf(texts ...string) string {
	objects := []string{"<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"}
	kids := ""
	for _, text := range texts {
		kids += fmt.Sprintf("%d 0 R ", len(objects)+1)
		content := "BT /F 12 Tf 20 100 Td (" + text + ") Tj ET"
		objects = append(objects,
			fmt.Sprintf("<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 200]/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R>>", len(objects)+2),
			fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", len(content), content))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]>>", len(texts), kids)
	file, index := "%PDF-1.4\n", fmt.Sprintf("xref\n0 %d\n0000000000 65535 f \n", len(objects)+1)
	for i, object := range objects {
		index += fmt.Sprintf("%010d 00000 n \n", len(file))
		file += fmt.Sprintf("%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Sprintf("%s%strailer\n<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n", file, index, len(objects)+1, len(file))
}

func TestATerminalsColoursAreNotText(t *testing.T) {
	wantText(t, read(t, "a.log", "\x1b[1;31mfailed\x1b[0m at 9"), "failed at 9")
}

func TestWindowsText(t *testing.T) {
	d := read(t, "a.txt", "caf\xe9\r\n")
	if wantText(t, d, "café"); len(d.Notices) != 1 {
		t.Errorf("the guess is not named: %q", d.Notices)
	}
}

func TestTextThatIsNotWhatItsNameSaysIsReadAsItStands(t *testing.T) {
	for _, name := range []string{"a.eml", "a.ics"} {
		d := read(t, name, "Dear Ann,\nhello")
		if wantText(t, d, "Dear Ann,\nhello"); len(d.Notices) != 1 {
			t.Errorf("%s: the guess is not named: %q", name, d.Notices)
		}
	}
}

func TestHTML(t *testing.T) {
	wantText(t, read(t, "a.html", `<title>x</title><h2>Bill &amp; co</h2><script>no()</script><p>Order <b>A-1</b>7,  10<sup>2</sup> m<p hidden>no</p>
		<table><tr><td><table><tr><th>Item<th>Tax<th>Cost<tr><td><p>Pen<td><td>4</table></table><ul><li>one</ul><blockquote>Old<br>mail</blockquote>`),
		"## Bill & co\n\nOrder A-17, 10^2 m\n\nItem | Tax | Cost\nPen | | 4\n\n- one\n\n> Old\n> mail")
	wantText(t, read(t, "b.htm", "<meta charset=koi8-r>\xc4\xc1"), "да")
}

func TestAPageThatWouldPassTheMemoryCapIsRefused(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(256 << 20))
	if _, err := document.Read(t.Context(), "a.html", []byte(strings.Repeat("<", 1<<20))); err == nil || !strings.Contains(err.Error(), "allow more memory") {
		t.Errorf("got %v", err)
	}
}

func TestWord(t *testing.T) {
	wantText(t, read(t, "a.docx", zipped(t, "word/footer1.xml", `<ftr><p><r><t>VAT 12</t></r></p></ftr>`, "word/document.xml", `<document><body>
		<p><pPr><pStyle val="Heading1"/><tabs><tab/></tabs></pPr><r><t>Terms</t></r></p>
		<p><r><t>Pay in </t></r><del><r><delText>60</delText></r></del><ins><r><t>30</t></r></ins><r><pic/></r></p>
		<tbl><tr><tc><p><r><t>Pen</t></r></p></tc><tc><p><r><t>4</t></r></p></tc></tr></tbl></body></document>`)),
		"# Terms\nPay in 30\nPen | 4\n\nVAT 12", "picture")
}

func TestWorkbook(t *testing.T) {
	f := excelize.NewFile()
	if err := f.SetSheetRow("Sheet1", "A3", &[]any{"Pen", 4.5}); err != nil {
		t.Fatal(err)
	}
	data, _ := f.WriteToBuffer()
	d := read(t, "misnamed.txt", data.String())
	if wantText(t, d, "# Sheet1\nPen | 4.5"); d.Place(12) != "sheet Sheet1, row 3" {
		t.Errorf("the row is at %s", d.Place(12))
	}
}

func TestMail(t *testing.T) {
	source := `From: ann@example.com
Subject: =?iso-8859-1?q?Caf=E9?=
Received: by a relay
Content-Type: multipart/mixed; boundary=a

--a
Content-Type: multipart/alternative; boundary=b

--b
Content-Type: text/plain; charset=iso-8859-1
Content-Transfer-Encoding: quoted-printable

Gr=FC=
n
--b
Content-Type: text/html

<p>the same again
--b--
--a
Content-Type: application/pdf
Content-Disposition: attachment; filename=bill.pdf

x
--a--
`
	for _, saved := range []string{source, "\ufeff" + strings.ReplaceAll(source, "\n", "\r\n"), "From ann Mon\n" + source} {
		wantText(t, read(t, "a.eml", saved), "From: ann@example.com\nSubject: Café\n\nGrün", "bill.pdf")
	}
}

func TestCalendar(t *testing.T) {
	wantText(t, read(t, "a.ics", "BEGIN:VCALENDAR\nBEGIN:VEVENT\nDTSTART;TZID=Europe/Oslo:20250304T093000\nSUMMARY:Plan\\, th\n en do\nRRULE:FREQ=DAILY\nEND:VEVENT\n"+
		"BEGIN:VEVENT\nSUMMARY:Leave\nDTSTART;VALUE=DATE:20250305\nDTEND;VALUE=DATE:20250307\nEND:VEVENT\nEND:VCALENDAR"),
		"Event: Plan, then do\nStarts: 2025-03-04 09:30 Europe/Oslo\nRepeats: FREQ=DAILY\n\nEvent: Leave\nStarts: 2025-03-05\nEnds: 2025-03-06", "repeating")
}

func TestAnAttendeeWhoDeclinedIsNotJustListed(t *testing.T) {
	wantText(t, read(t, "a.ics", "BEGIN:VCALENDAR\nBEGIN:VEVENT\nATTENDEE;CN=Ann;PARTSTAT=DECLINED:MAILTO:a@b.example\nATTACH:cid:1\nEND:VEVENT\nEND:VCALENDAR"),
		"Attendee: Ann <a@b.example> (declined)", "attachment")
}

func TestAFormulasDigitsDoNotRunTogether(t *testing.T) {
	wantText(t, read(t, "a.docx", zipped(t, "word/document.xml", `<p><oMath><f><num><t>1</t></num><den><sSup><e><t>10</t></e><sup><t>2</t></sup></sSup></den></f></oMath></p>`)),
		"1/10^2", "formula")
}

func TestPDF(t *testing.T) {
	d := read(t, "a.pdf", pdf("Invoice 17", "", "Total 40"))
	if wantText(t, d, "Invoice 17\n\nTotal 40", "page 2"); d.Place(strings.Index(d.Text, "Total")) != "page 3" {
		t.Errorf("the total is not on page 3")
	}
}

func TestWhatCannotBeReadIsNamed(t *testing.T) {
	var bomb bytes.Buffer
	w := zip.NewWriter(&bomb)
	if _, err := w.CreateRaw(&zip.FileHeader{Name: "word/document.xml", UncompressedSize64: 1 << 40}); err != nil {
		t.Fatal(err)
	}
	w.Close()
	for _, c := range []struct{ name, data, want string }{
		{"a.png", "\x89PNG\r\n\x1a\n\x00\x00", "is not text"},
		{"a.doc", "\xd0\xcf\x11\xe0", "old or password-protected"},
		{"a.pdf", pdf(""), "a scan"},
		{"a.pdf", "%PDF-1.4 and no more", "damaged PDF"},
		{"a.docx", zipped(t, "word/document.xml", "<document><t>cut"), "damaged Word"},
		{"a.docx", bomb.String(), "unpacks to more"},
		{"a.docx", zipped(t, "word/document.xml", strings.Repeat("<p/>", 5<<18)), "zip bomb"},
		{"a.docx", zipped(t, "word/document.xml", strings.Repeat("<p>", 2000)), "nested too deep"},
	} {
		if _, err := document.Read(t.Context(), c.name, []byte(c.data)); err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), c.name) {
			t.Errorf("%s: got %v, want %q", c.name, err, c.want)
		}
	}
}

func BenchmarkPDFOf300Pages(b *testing.B) {
	data := []byte(pdf(strings.Split(strings.Repeat(strings.Repeat("some words ", 4)+",", 300), ",")[:300]...))
	for b.Loop() {
		if _, err := document.Read(b.Context(), "a.pdf", data); err != nil {
			b.Fatal(err)
		}
	}
}

func TestFormattingThatChangesTheMeaningIsMarked(t *testing.T) {
	wantText(t, read(t, "a.html", `<p>On the 1<sup>st</sup>, <s><b>$20</b></s> $15`), "On the 1st, ~~$20~~ $15")
	wantText(t, read(t, "a.docx", zipped(t, "word/document.xml", `<document><p><r><t>10</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>2</t></r>
		<r><rPr><strike/></rPr><t> $20</t></r><r><rPr><strike val="0"/></rPr><t> $15</t></r><r><rPr><vanish/></rPr><t>$9</t></r></p></document>`)),
		"10^2 ~~$20~~ $15", "hidden text")
}

func TestACalendarMayHaveBlanksAtTheEndsOfItsLines(t *testing.T) {
	wantText(t, read(t, "a.ics", "BEGIN:VCALENDAR \nBEGIN:VEVENT \nDTSTART:20250304 \nEND:VEVENT \nEND:VCALENDAR \n"), "Starts: 2025-03-04")
}

func TestAFloodOfPartsGivesLittleText(t *testing.T) {
	mail := "Content-Type: multipart/mixed; boundary=b\n\n"
	for i := range 200 {
		mail += fmt.Sprintf("--b\nContent-Disposition: attachment; filename=f%d\n\nx\n", i)
	}
	if d := read(t, "a.eml", mail+"--b--\n"); len(d.Unread) != 51 {
		t.Errorf("%d parts are named", len(d.Unread))
	}
	wantText(t, read(t, "a.html", strings.Repeat("<blockquote>", 100)+"x"), strings.Repeat("> ", 8)+"x")
}
