package grid

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// excelize holds a whole sheet in memory, at a few hundred bytes a cell, empty ones included.
const (
	maxUnpacked   = 128 << 20
	maxSheetCells = 3_000_000
)

// survey reads a workbook's XML before excelize does, which would stop at broken XML in silence and
// allocate for any coordinates. It reports whether some formula has no saved result.
func survey(data []byte) (unsaved bool, err error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return false, damaged(err)
	}
	var size uint64
	for _, part := range archive.File {
		// archive/zip refuses a part that is longer than it says.
		if size += min(part.UncompressedSize64, maxUnpacked+1); size > maxUnpacked {
			return false, fmt.Errorf("%w: the workbook unpacks to more than %d MiB; save the sheet as CSV", ErrTooLarge, maxUnpacked>>20)
		}
	}
	var s surveyor
	for _, part := range archive.File {
		if !strings.HasSuffix(strings.ToLower(part.Name), ".xml") {
			continue
		}
		if err := s.read(part); errors.Is(err, ErrTooLarge) {
			return false, err
		} else if err != nil {
			return false, damaged(err)
		}
	}
	return s.unsaved, nil
}

type surveyor struct {
	cells       int // that excelize will allocate or visit
	row, column int
	formula     bool // the open cell has a formula, and so far no result
	text        bool // its result is text, which may be empty
	inValue     bool
	unsaved     bool
}

func (s *surveyor) read(part *zip.File) error {
	r, err := part.Open()
	if err != nil {
		return err
	}
	defer r.Close()
	s.row = 0
	d := xml.NewDecoder(r)
	d.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // only the markup matters here
	for first := true; ; {
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		switch t := token.(type) {
		case xml.StartElement:
			if first && t.Name.Local != "worksheet" {
				return nil
			}
			first = false
			s.open(t)
		case xml.CharData:
			s.formula = s.formula && !s.inValue
		case xml.EndElement:
			s.inValue = false
			if t.Name.Local == "c" {
				s.unsaved, s.formula = s.unsaved || s.formula, false
			}
		}
		if s.cells > maxSheetCells {
			return fmt.Errorf("%w: the workbook spans more than %d cells; save the sheet as CSV", ErrTooLarge, maxSheetCells)
		}
	}
}

func (s *surveyor) open(e xml.StartElement) {
	attribute := func(name string) string {
		for _, a := range e.Attr {
			if a.Name.Local == name {
				return a.Value
			}
		}
		return ""
	}
	switch e.Name.Local {
	case "row":
		row, _ := strconv.Atoi(attribute("r")) // it may be left out
		step := min(max(row-s.row, 1), maxSheetCells+1)
		s.cells, s.row, s.column = s.cells+step, s.row+step, 0
	case "c":
		column, row, _ := excelize.CellNameToCoordinates(attribute("r"))
		step := max(column-s.column, 1)
		s.cells, s.column = s.cells+step+max(row-s.row, 0), s.column+step
		s.text = attribute("t") == "str"
	case "f":
		s.formula = true
	case "v":
		s.inValue, s.formula = true, s.formula && !s.text
	case "mergeCell":
		from, to, _ := strings.Cut(attribute("ref"), ":")
		left, top, _ := excelize.CellNameToCoordinates(from)
		right, bottom, _ := excelize.CellNameToCoordinates(to)
		s.cells += (max(left-right, right-left) + 1) * (max(top-bottom, bottom-top) + 1)
	}
}
