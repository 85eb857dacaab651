package grid

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strconv"
	"strings"

	"golang.org/x/net/html/charset"
)

const maxUnpacked = 128 << 20

// An archive is the parts of an xlsx file that are still unread, by partName.
type archive map[string]*zip.File

func partName(name string) string {
	return strings.ToLower(path.Join("/", strings.ReplaceAll(name, `\`, "/")))
}

func openArchive(data []byte) (archive, error) {
	packed, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	a, size := archive{}, uint64(0)
	for _, part := range packed.File {
		// archive/zip refuses a part that is longer than it says.
		if size += min(part.UncompressedSize64, maxUnpacked+1); size > maxUnpacked {
			return nil, fmt.Errorf("%w: the workbook unpacks to more than %d MiB; save the sheet as CSV", ErrTooLarge, maxUnpacked>>20)
		}
		a[partName(part.Name)] = part
	}
	return a, nil
}

func (a archive) has(name string) bool { return a[partName(name)] != nil }

// walk streams a part, and calls visit for each element that an earlier call has not consumed.
// No part is read twice, so maxUnpacked bounds the work.
func (a archive) walk(name string, visit func(element) error) error {
	part := a[partName(name)]
	if part == nil {
		return fmt.Errorf("it lacks the part %.80q", name)
	}
	delete(a, partName(name))
	r, err := part.Open()
	if err != nil {
		return err
	}
	defer r.Close()
	decoder := xml.NewDecoder(r)
	decoder.CharsetReader = charset.NewReaderLabel
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if start, ok := token.(xml.StartElement); ok {
			err = visit(element{start, decoder})
		}
		if err != nil {
			return err
		}
	}
}

// links returns the parts that one refers to: each by its id, and by the last word of its type.
func (a archive) links(from string) (byID, byType map[string]string, err error) {
	byID, byType = map[string]string{}, map[string]string{}
	folder, file := path.Split(partName(from))
	err = a.walk(folder+"_rels/"+file+".rels", func(e element) error {
		target := e.attribute("Target")
		if !strings.HasPrefix(target, "/") {
			target = folder + target
		}
		if e.Name.Local == "Relationship" {
			byID[e.attribute("Id")], byType[path.Base(e.attribute("Type"))] = target, target
		}
		return nil
	})
	return byID, byType, err
}

// An element has been read as far as its start tag.
type element struct {
	xml.StartElement
	decoder *xml.Decoder
}

func (e element) attribute(name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// number returns 0 for an attribute that is left out.
func (e element) number(name string) int {
	n, _ := strconv.Atoi(strings.TrimSpace(e.attribute(name)))
	return n
}

func (e element) flag(name string) bool {
	on, _ := strconv.ParseBool(e.attribute(name)) // one that is left out is off
	return on
}

// children consumes the element. Visit must consume each child, if only with skip.
func (e element) children(visit func(element) error) error {
	for {
		token, err := e.decoder.Token()
		switch t := token.(type) {
		case xml.StartElement:
			err = visit(element{t, e.decoder})
		case xml.EndElement:
			return nil
		}
		if err != nil {
			return err
		}
	}
}

func (e element) skip() error { return e.decoder.Skip() }

// text consumes the element, and returns its own characters.
func (e element) text() (string, error) {
	var text strings.Builder
	for {
		token, err := e.decoder.Token()
		switch t := token.(type) {
		case xml.CharData:
			text.Write(t)
		case xml.StartElement:
			err = e.decoder.Skip()
		case xml.EndElement:
			return text.String(), nil
		}
		if err != nil {
			return "", err
		}
	}
}
