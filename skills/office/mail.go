package office

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tandem/internal/jsonobj"
	"tandem/internal/officedata"
	"tandem/skills"
	"tandem/skills/internal/blank"
)

func (o office) mailSkills() []skills.Skill {
	return []skills.Skill{
		reading(o, skills.Skill{
			Name:        "list_emails",
			Description: "List or search the inbox, newest first, without bodies.",
			Schema:      blank.Form("query?", blank.Title),
			Examples: blank.Examples(
				"Find the email about the lease", `{"query":"lease"}`,
				"What is in my inbox?", `{}`,
				"Has Olga written to me?", `{"query":"Olga"}`,
				"Show the invoices in my mail", `{"query":"invoices"}`),
		}, listEmails),
		reading(o, skills.Skill{
			Name:        "read_email",
			Description: "Read one email, by its id from list_emails.",
			Schema:      blank.Form("id", blank.ID),
			Examples: blank.Examples(
				"Open email m4", `{"id":"m4"}`,
				"What does that mail say?", `{"id":"m2"}`,
				"Read the message that Olga sent", `{"id":"m7"}`),
		}, readEmail),
		adding[officedata.Sent]{
			office: o, prefix: "s",
			list: func(s *officedata.State) *[]officedata.Sent { return &s.Sent },
			id:   func(m *officedata.Sent) *string { return &m.ID },
			say:  func(m officedata.Sent) string { return fmt.Sprintf("Sent the email %q to %s.", m.Subject, m.To) },
		}.complete(skills.Skill{
			Name:        "send_email",
			Description: "Send an email or a reply to an address.",
			Effect:      skills.UnrecoverableEmission,
			Schema:      blank.Form("to", blank.Email, "subject", blank.Title, "body", blank.Text),
			Examples: blank.Examples(
				"Email olga@example.com that the keys are at reception", `{"to":"olga@example.com","subject":"Keys","body":"The keys are at reception."}`,
				"Reply to Ben's mail about the lease and say I agree", `{"to":"ben@example.com","subject":"Re: Lease","body":"I agree."}`,
				"Write to hr@example.com, subject Leave, asking for the form", `{"to":"hr@example.com","subject":"Leave","body":"Could you send me the form?"}`),
		}),
		adding[officedata.Message]{
			office: o, prefix: "c",
			list: func(s *officedata.State) *[]officedata.Message { return &s.Messages },
			id:   func(m *officedata.Message) *string { return &m.ID },
			say:  func(m officedata.Message) string { return fmt.Sprintf("Sent %s the message %q.", m.To, m.Text) },
		}.complete(skills.Skill{
			Name:        "send_message",
			Description: "Send a chat message to a person by name.",
			Effect:      skills.UnrecoverableEmission,
			Schema:      blank.Form("to", blank.Person, "text", blank.Text),
			Examples: blank.Examples(
				"Message Olga that the taxi is here", `{"to":"Olga","text":"The taxi is here."}`,
				"Tell Ben the door code has changed", `{"to":"Ben","text":"The door code has changed."}`,
				"Ping Raj and ask if he has the charger", `{"to":"Raj","text":"Do you have the charger?"}`,
				"Let Ann know that I have landed", `{"to":"Ann","text":"I have landed."}`),
		}),
	}
}

type listedEmail struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	From    string `json:"from"`
	Date    string `json:"date"`
	Subject string `json:"subject"`
	Amount  string `json:"amount,omitempty"` // if the body names just one, so that no model has to copy it
}

func (m listedEmail) String() string {
	return strings.TrimSpace(fmt.Sprintf("%s, %s: %s %s", m.Date, m.Name, m.Subject, m.Amount))
}

var money = regexp.MustCompile(`[$£€]\d+(?:[.,]\d+)*`)

func listEmails(s officedata.State, form struct{ Query string }) (skills.Outcome, error) {
	slices.SortStableFunc(s.Inbox, func(a, b officedata.Email) int { return strings.Compare(b.Date+b.Time, a.Date+a.Time) })
	found, notices := search(s.Inbox, form.Query, func(m officedata.Email) (string, string) { return m.Name + " " + m.Subject, m.From + " " + m.Body })
	listed := make([]listedEmail, len(found))
	for i, m := range found {
		listed[i] = listedEmail{ID: m.ID, Name: m.Name, From: m.From, Date: m.Date, Subject: m.Subject}
		if amounts := money.FindAllString(m.Body, 2); len(amounts) == 1 {
			listed[i].Amount = amounts[0]
		}
	}
	return listing(listed, "No email matches.", notices...), nil
}

func readEmail(s officedata.State, form struct{ ID string }) (skills.Outcome, error) {
	at := slices.IndexFunc(s.Inbox, func(m officedata.Email) bool { return m.ID == form.ID })
	if at < 0 {
		return skills.Outcome{}, skills.Errorf(skills.CodeInvalidForm, "no email has the id %q; call list_emails and use an id from it", form.ID)
	}
	m := s.Inbox[at]
	return skills.Outcome{Value: jsonobj.Encode(m), Answer: fmt.Sprintf("From %s <%s>, %s %s: %s\n%s", m.Name, m.From, m.Date, m.Time, m.Subject, m.Body)}, nil
}
