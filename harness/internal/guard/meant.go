package guard

// meant objects to a write that the task speaks of, but does not plainly order.
func meant(c Call) (why string, bars bool) {
	if !c.Tool.Writes() {
		return "", false
	}
	return c.Clause.Hedge(c.Tool, c.Args, c.Seen), true
}
