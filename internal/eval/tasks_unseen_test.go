package eval

var unseenSolutions = map[string]solution{
	"hotel-charge": answering("$149.00", "149.00", "149.50"),
	"onboarding": doing(`["Ines"]`, "[]",
		`add_event {"title":"Onboarding chat","date":"2026-03-13","start_time":"10:00","end_time":"10:45","attendees":["Ines"]}`),
	"first-gap": doing(`"11:15","end_time":"11:45"`, `"12:00","end_time":"12:30"`,
		`add_event {"title":"Inbox zero","date":"2026-03-11","start_time":"11:15","end_time":"11:45"}`),
	"new-venue":   doing("location", "title", `update_event {"id":"e6","location":"Cafe Verde"}`),
	"permit":      doing("10:15", "10:00", `set_reminder {"text":"renew the parking permit","date":"2026-03-18","time":"10:15"}`),
	"budget-fine": doing("ines@", "ines.duarte@", `send_email {"to":"ines@example.com","subject":"Budget","body":"The budget looks fine."}`),
	"meetings-sheet": doing(`["Title","Start"],`, "",
		`create_spreadsheet {"filename":"meetings.xlsx","rows":[["Title","Start"],["Quarterly planning","09:00"],["Client lunch","11:30"],["Hiring interview","15:00"]]}`),
	"update-deck": doing(`tester","fix`, "tester, fix",
		`create_presentation {"filename":"update.pptx","slides":[{"title":"Next steps","bullets":["hire a tester","fix the login page"]}]}`),
	"call-off": doing("e3", "e1", `cancel_event {"id":"e3"}`, `send_message {"to":"Tomas","text":"The supplier call is postponed."}`),
	"locker":   answering("It is 218.", "218", "2180"),
	"picnic":   answering("Felix brings the salad.", "Felix", "Noor"),
	"csv-to-sheet": doing("27.5", "27",
		`create_spreadsheet {"filename":"hours.xlsx","rows":[["Name","Hours"],["Amara",31],["Bruno",27.5],["Chen",40]]}`),
	"archive": doing("archive/", "archives/", `move_file {"path":"invoice-77.txt","to":"archive/"}`),
}
