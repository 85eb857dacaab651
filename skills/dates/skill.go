// Package dates is the built-in skill for calendar and clock questions.
//
// Its form holds phrases, which package when resolves. Parse fills the form for a task that code
// understands word for word. For any other, Read gives code's best reading, never a verified one.
package dates

import (
	"context"
	"encoding/json"
	"time"

	"tandem/internal/jsonobj"
	"tandem/internal/when"
	"tandem/skills"
)

// Skill returns the dates skill.
func Skill() skills.Skill {
	base := skills.Skill{
		Name:        "dates",
		Description: "Calendar dates, weekdays, days between dates, clock times and time zones.",
		Effect:      skills.Read,
		Schema:      json.RawMessage(formSchema),
		Examples:    examples(),
	}
	skill := bind(base, skills.Task{})
	skill.For = func(task skills.Task) (skills.Skill, skills.Suitability) { return bind(base, task), skills.Possible }
	return skill
}

func bind(skill skills.Skill, task skills.Task) skills.Skill {
	present := func() when.Context {
		if task.Now.IsZero() {
			return when.Context{Now: time.Now(), Locale: task.Locale}
		}
		return when.Context{Now: task.Now, Locale: task.Locale}
	}
	skill.Execute = func(_ context.Context, args json.RawMessage) (skills.Outcome, error) {
		var f form
		if err := json.Unmarshal(args, &f); err != nil {
			return skills.Outcome{}, skills.Errorf(skills.CodeInvalidForm, "the form does not fit dates: %v", err)
		}
		return execute(f, present())
	}
	skill.Parse = func(input string) (json.RawMessage, bool) {
		if f, ok := parse(input, present()); ok {
			return jsonobj.Encode(f), true
		}
		return nil, false
	}
	skill.Reading.Read = func(ctx context.Context, models skills.Models) (skills.Proposal, error) {
		return read(ctx, models, task.Input, present())
	}
	return skill
}

func examples() []skills.Example {
	example := func(task string, f form, value any) skills.Example {
		return skills.Example{Task: task, Args: jsonobj.Encode(f), Value: jsonobj.Encode(value)}
	}
	return []skills.Example{
		example("Yesterday was 3 May 2021. What is the date in a week?",
			form{Ask: askDate, When: "in a week", Today: "3 May 2021 plus 1 days"}, "2021-05-11"),
		example("How many days are there from 9 March 2024 to 1 June 2024?",
			form{Ask: askDifference, When: "9 March 2024", Until: "1 June 2024", Unit: unitDays}, 84),
		example("Which day of the week was 20 July 1969?", form{Ask: askWeekday, When: "20 July 1969"}, "Sunday"),
		example("The invoice is dated 14 January 2025 and payable in 45 days. When is it due?",
			form{Ask: askDate, When: "14 January 2025 plus 45 days"}, "2025-02-28"),
		example("Our call is at 9 am in Chicago on 2 July 2025. What time is that in Berlin?",
			form{Ask: askTime, When: "9 am on 2 July 2025", FromZone: "Chicago", Zone: "Berlin"}, "2025-07-02T16:00:00+02:00"),
		example("Priya opened her shop on 8 August 2011, and today it has its tenth anniversary. What was the date two weeks ago?",
			form{Ask: askDate, When: "two weeks ago", Today: "8 August 2011 plus 120 months"}, "2021-07-25"),
		example("Which date does \"the last Monday of May 2027\" refer to in this email?",
			form{Ask: askDate, When: "the last Monday of May 2027"}, "2027-05-31"),
		example("When is Easter in 2030?", form{Ask: askDate, When: "Easter in 2030"}, "2030-04-21"),
		example("Omar believes it is 17 October 1988 today. Give tomorrow's date as DD/MM/YYYY.",
			form{Ask: askDate, When: "tomorrow", Today: "17 October 1988", Format: "DD/MM/YYYY"}, "18/10/1988"),
		example("How many working days does September 2025 have?",
			form{Ask: askDifference, When: "September 2025", Unit: unitWorkdays}, 22),
	}
}
