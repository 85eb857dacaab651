package grid

import "hash/maphash"

var seed = maphash.MakeSeed()

// A distinct finds a column's values by their text. It holds only their codes, since a map of
// millions of cells would take more memory than the table does.
type distinct []int32 // by hash, with 0 for a free place

// codeOf returns the code of a cell that is not empty, and adds the cell to the column if it is new.
func (d *distinct) codeOf(c *Column, cell string) int32 {
	if 2*len(c.Values) > len(*d) {
		*d = make(distinct, max(2*len(*d), 16))
		for code := 1; code < len(c.Values); code++ {
			*d.place(c, c.Values[code]) = int32(code)
		}
	}
	code := d.place(c, cell)
	if *code == 0 {
		*code, c.Values = int32(len(c.Values)), append(c.Values, cell)
	}
	return *code
}

// place returns where the cell's code is, or belongs.
func (d *distinct) place(c *Column, cell string) *int32 {
	for hash := maphash.String(seed, cell); ; hash++ {
		if code := &(*d)[hash&uint64(len(*d)-1)]; *code == 0 || c.Values[*code] == cell {
			return code
		}
	}
}
