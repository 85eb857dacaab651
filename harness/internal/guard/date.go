package guard

import "fmt"

// date objects to a write on a day that the task does not name, if it names any.
func date(c Call) (why string, bars bool) {
	if wrong := c.Clause.WrongDate(c.Tool, c.Args); wrong != "" && c.Tool.Writes() {
		return fmt.Sprintf("%s is not the day that %q names", wrong, c.Clause.Text), false
	}
	return "", false
}
