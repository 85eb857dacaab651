package document

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tandem/internal/document/grid"
)

// readWorkbook gives each visible sheet a heading, and each row a line of cells.
func readWorkbook(_ context.Context, data []byte, d *Document) error {
	sheets, err := grid.Sheets(data)
	if err != nil {
		return fmt.Errorf("cannot be read: %w", err)
	}
	var text strings.Builder
	for _, sheet := range sheets {
		if sheet.Hidden {
			d.skip("the hidden sheet " + sheet.Name)
			continue
		}
		d.Notices = slices.Concat(d.Notices, sheet.Notices, sheet.Doubts)
		d.parts = append(d.parts, part{text.Len(), "sheet " + sheet.Name})
		text.WriteString("# " + sheet.Name + "\n")
		for _, row := range sheet.Rows {
			d.parts = append(d.parts, part{text.Len(), fmt.Sprintf("sheet %s, row %d", sheet.Name, row.Line)})
			if text.WriteString(unixLines(strings.Join(row.Cells, cellGap)) + "\n"); text.Len() > maxText {
				return errTooMuchText
			}
		}
	}
	d.Text = text.String()
	return nil
}
