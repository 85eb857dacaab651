package guard

// valid objects to a form that does not fit its skill, and shows one that does.
func valid(c Call) (why string, bars bool) {
	err := c.Tool.Form.Validate(c.Args)
	if err == nil {
		return "", false
	}
	why = "the form does not fit " + c.Tool.Name + ": " + err.Error()
	if len(c.Tool.Examples) > 0 {
		why += "; one that does is " + string(c.Tool.Examples[0].Args)
	}
	return why, true
}
