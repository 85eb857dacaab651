package deck

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"fmt"
	"io"
	"path"
	"strings"
)

const (
	schemas    = "http://schemas.openxmlformats.org/"
	relations  = schemas + "officeDocument/2006/relationships"
	drawing    = `xmlns:a="` + schemas + `drawingml/2006/main"`
	namespaces = drawing + ` xmlns:r="` + relations + `" xmlns:p="` + schemas + `presentationml/2006/main"`

	masterPart = "ppt/slideMasters/slideMaster1.xml"
	layoutPart = "ppt/slideLayouts/slideLayout1.xml"
	themePart  = "ppt/theme/theme1.xml"
	mainPart   = "ppt/presentation.xml"

	titleHolder = `<p:ph type="title"/>`
	bodyHolder  = `<p:ph type="body" idx="1"/>`
)

// A part is one XML file of the package.
type part struct {
	name, contentType, xml string
	links                  []link // the first is rId1
}

type link struct{ kind, target string }

// partsOf returns a 16:9 presentation with one layout: a title over bullets.
func partsOf(slides []slide) []part {
	var parts []part
	var list strings.Builder
	links := []link{{"slideMaster", masterPart}, {"theme", themePart}}
	for i, s := range slides {
		name := fmt.Sprintf("ppt/slides/slide%d.xml", i+1)
		links = append(links, link{"slide", name})
		fmt.Fprintf(&list, `<p:sldId id="%d" r:id="rId%d"/>`, 256+i, len(links))
		shapes := shape(2, "Title", titleHolder, "", s.Title)
		if len(s.Bullets) > 0 {
			shapes += shape(3, "Bullets", bodyHolder, "", s.Bullets...)
		}
		parts = append(parts, part{name, "presentationml.slide", `<p:sld ` + namespaces + `>` + canvas(shapes) + `</p:sld>`, []link{{"slideLayout", layoutPart}}})
	}
	presentation := `<p:presentation ` + namespaces + `><p:sldMasterIdLst><p:sldMasterId id="2147483648" r:id="rId1"/></p:sldMasterIdLst>` +
		`<p:sldIdLst>` + list.String() + `</p:sldIdLst><p:sldSz cx="12192000" cy="6858000"/><p:notesSz cx="6858000" cy="9144000"/></p:presentation>`
	layout := `<p:sldLayout ` + namespaces + ` type="tx">` +
		canvas(shape(2, "Title", titleHolder, "", "")+shape(3, "Bullets", bodyHolder, "", "")) + `</p:sldLayout>`
	return append(parts,
		part{mainPart, "presentationml.presentation.main", presentation, links},
		part{masterPart, "presentationml.slideMaster", master(), []link{{"slideLayout", layoutPart}, {"theme", themePart}}},
		part{layoutPart, "presentationml.slideLayout", layout, []link{{"slideMaster", masterPart}}},
		part{themePart, "theme", theme(), nil})
}

func canvas(shapes string) string {
	return `<p:cSld><p:spTree><p:nvGrpSpPr><p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/>` + shapes + `</p:spTree></p:cSld>`
}

// shape returns a placeholder with its paragraphs. With no frame it lies where the master has it.
func shape(id int, name, holder, frame string, paragraphs ...string) string {
	var b strings.Builder
	fmt.Fprintf(&b, `<p:sp><p:nvSpPr><p:cNvPr id="%d" name="%s"/><p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr><p:nvPr>%s</p:nvPr></p:nvSpPr>`, id, name, holder)
	b.WriteString(`<p:spPr>` + frame + `</p:spPr><p:txBody><a:bodyPr><a:normAutofit/></a:bodyPr>`)
	for _, paragraph := range paragraphs {
		b.WriteString(`<a:p>`)
		for i, line := range strings.Split(strings.ReplaceAll(paragraph, "\r\n", "\n"), "\n") {
			if i > 0 {
				b.WriteString(`<a:br/>`)
			}
			b.WriteString(`<a:r><a:t>`)
			_ = xml.EscapeText(&b, []byte(line)) // a Builder does not fail
			b.WriteString(`</a:t></a:r>`)
		}
		b.WriteString(`</a:p>`)
	}
	return b.String() + `</p:txBody></p:sp>`
}

func master() string {
	frame := func(top, height int) string {
		return fmt.Sprintf(`<a:xfrm><a:off x="720000" y="%d"/><a:ext cx="10752000" cy="%d"/></a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom>`, top, height)
	}
	font := func(attributes, colour, face string) string {
		return `<a:defRPr ` + attributes + `><a:solidFill><a:schemeClr val="` + colour + `"/></a:solidFill><a:latin typeface="` + face + `"/></a:defRPr>`
	}
	return `<p:sldMaster ` + namespaces + `>` +
		canvas(shape(2, "Title", titleHolder, frame(480000, 1000000), "")+shape(3, "Bullets", bodyHolder, frame(1560000, 4860000), "")) +
		`<p:clrMap bg1="lt1" tx1="dk1" bg2="lt2" tx2="dk2" accent1="accent1" accent2="accent2" accent3="accent3" accent4="accent4"` +
		` accent5="accent5" accent6="accent6" hlink="hlink" folHlink="folHlink"/>` +
		`<p:sldLayoutIdLst><p:sldLayoutId id="2147483649" r:id="rId1"/></p:sldLayoutIdLst><p:txStyles>` +
		`<p:titleStyle><a:lvl1pPr>` + font(`sz="3600" b="1"`, "tx2", "+mj-lt") + `</a:lvl1pPr></p:titleStyle>` +
		`<p:bodyStyle><a:lvl1pPr marL="320000" indent="-320000"><a:spcBef><a:spcPts val="400"/></a:spcBef><a:buChar char="•"/>` +
		font(`sz="2200"`, "tx1", "+mn-lt") + `</a:lvl1pPr></p:bodyStyle></p:txStyles></p:sldMaster>`
}

// theme has every list that PowerPoint insists on, each at its least length.
func theme() string {
	var colours strings.Builder
	for pair := range strings.FieldsSeq("dk1=1A1A1A lt1=FFFFFF dk2=1F3A5F lt2=EEF1F5 accent1=2F6DB5 accent2=D9822B accent3=3E8E5A " +
		"accent4=B5443C accent5=7A5CA8 accent6=5B6770 hlink=1A5FB4 folHlink=7A5CA8") {
		name, rgb, _ := strings.Cut(pair, "=")
		fmt.Fprintf(&colours, `<a:%s><a:srgbClr val="%s"/></a:%[1]s>`, name, rgb)
	}
	const fill = `<a:solidFill><a:schemeClr val="phClr"/></a:solidFill>`
	const faces = `<a:latin typeface="Calibri"/><a:ea typeface=""/><a:cs typeface=""/>`
	three := func(list, style string) string {
		return "<a:" + list + ">" + strings.Repeat(style, 3) + "</a:" + list + ">"
	}
	return `<a:theme ` + drawing + ` name="Plain"><a:themeElements><a:clrScheme name="Plain">` + colours.String() + `</a:clrScheme>` +
		`<a:fontScheme name="Plain"><a:majorFont>` + faces + `</a:majorFont><a:minorFont>` + faces + `</a:minorFont></a:fontScheme>` +
		`<a:fmtScheme name="Plain">` + three("fillStyleLst", fill) + three("lnStyleLst", `<a:ln w="9525">`+fill+`</a:ln>`) +
		three("effectStyleLst", `<a:effectStyle><a:effectLst/></a:effectStyle>`) + three("bgFillStyleLst", fill) +
		`</a:fmtScheme></a:themeElements></a:theme>`
}

func relationships(links []link) string {
	var b strings.Builder
	for i, l := range links {
		fmt.Fprintf(&b, `<Relationship Id="rId%d" Type="%s/%s" Target="/%s"/>`, i+1, relations, l.kind, l.target)
	}
	return `<Relationships xmlns="` + schemas + `package/2006/relationships">` + b.String() + `</Relationships>`
}

// pack zips the parts with the files that list them.
func pack(parts []part) ([]byte, error) {
	types := `<Types xmlns="` + schemas + `package/2006/content-types"><Default Extension="xml" ContentType="application/xml"/>` +
		`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>`
	files := []part{{name: "[Content_Types].xml"}, {name: "_rels/.rels", xml: relationships([]link{{"officeDocument", mainPart}})}}
	for _, p := range parts {
		types += `<Override PartName="/` + p.name + `" ContentType="application/vnd.openxmlformats-officedocument.` + p.contentType + `+xml"/>`
		files = append(files, p)
		if folder, base := path.Split(p.name); p.links != nil {
			files = append(files, part{name: folder + "_rels/" + base + ".rels", xml: relationships(p.links)})
		}
	}
	files[0].xml = types + `</Types>`
	var buffer bytes.Buffer
	archive := zip.NewWriter(&buffer)
	for _, file := range files {
		w, err := archive.Create(file.name)
		if err == nil {
			_, err = io.WriteString(w, xml.Header+file.xml)
		}
		if err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return buffer.Bytes(), err
}
