package dates_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"tandem/harness"
	"tandem/internal/skilltest"
	"tandem/skills"
	"tandem/skills/dates"
)

// wednesday is 11 June 2025.
var wednesday = time.Date(2025, time.June, 11, 10, 0, 0, 0, time.UTC)

func start(t *testing.T, reply string) *skilltest.Rig {
	says := skilltest.Says(reply)
	return skilltest.Setup{Skills: []skills.Skill{dates.Skill()}, Worker: says, Planner: says}.Start(t)
}

func wantAll(t *testing.T, verdict harness.Verdict, cases map[string]string) {
	t.Helper()
	rig := start(t, `{}`)
	for input, value := range cases {
		t.Run(input, func(t *testing.T) {
			skilltest.Want(t, rig.Ask(harness.Task{Input: input, Now: wednesday, Skill: "dates"}), verdict, value)
		})
	}
}

func TestWhollyUnderstoodTasksAreVerified(t *testing.T) {
	wantAll(t, harness.Verified, map[string]string{
		"Hi, what’s the date 90 days from today? Thanks!":                       `"2025-09-09"`,
		"25 December 2030 is what day of the week?":                             `"Wednesday"`,
		"Subtract 3 weeks from 10 Jan 2025. Answer as DD.MM.YYYY":               `"20.12.2024"`,
		"What is 10 working days after 3 March 2025, ignoring holidays?":        `"2025-03-17"`,
		"how many days till new year's eve":                                     `203`,
		"How many days between 5 and 20 March 2025, inclusive?":                 `16`,
		"How many Fridays are in August 2025?":                                  `5`,
		"How many hours from 10pm to 6:30 am?":                                  `8.5`,
		"How many hours since 11pm?":                                            `11`,
		"I was born on 14 August 1990. How old am I?":                           `34`,
		"How many more days in June 2025?":                                      `19`,
		"What does \"today\" mean in this note: I will ring you today.":         `"2025-06-11"`,
		"My exam was on 3 May 2021. A week has passed. What is the date today?": `"2021-05-10"`,
		"Convert 2025-03-03T15:30:00+02:00 to UTC":                              `"2025-03-03T13:30:00Z"`,
		"How many days from 1 March 2025 to 31 March 2025, inclusive?":          `31`,
		"Is 1900 a leap year?":                                                  `false`,
		"Which week number is 1 January 2027?":                                  `53`,
		"If it's 8 pm in Los Angeles, what time is it in Berlin?":               `"2025-06-12T05:00:00+02:00"`,
		"What is the time difference between London and Kathmandu?":             `4.75`,
		"The day after tomorrow is Sunday. What day is it today?":               `"Friday"`,
		"Two days ago it was 30 December 2023. What's the date today?":          `"2024-01-01"`,
		"We moved on 3 May 2021. Ten days have passed. What is the date today?": `"2021-05-13"`,
		"What does \"3 March\" mean in this email: We met on 3 March 2019.":     `"2019-03-03"`,
	})
}

func TestAssumptionsLeaveAnAnswerUnverified(t *testing.T) {
	wantAll(t, harness.Unverified, map[string]string{
		"What date is next Friday?":                                        `"2025-06-20"`,
		"Convert 03/04/2025 to YYYY-MM-DD":                                 `"2025-03-04"`,
		"What is 10 business days after 3 March 2025?":                     `"2025-03-17"`,
		"How many weeks until Christmas?":                                  `28`,
		"How many hours from 8:00 to 7:30?":                                `23.5`,
		"How many days have passed in 2025?":                               `161`,
		"How many days from 10 April 2021 to the end of the month?":        `20`,
		"How many hours from 8 am to 3 pm tomorrow?":                       `7`,
		"How many hours from 8 am to 3 pm JST?":                            `7`,
		"How many hours since last night at 2 am?":                         `8`,
		"Convert 03.04.2025 to YYYY-MM-DD":                                 `"2025-04-03"`,
		"How many days between the start of the year and 3 February 2021?": `33`,
		"How many hours from 8:15 to 10:15 pm?":                            `2`,
		"How many hours from 2 pm to 8:00?":                                `6`,
		"How many days from the start of 2025 to the end of 2025?":         `364`,
		"What is 1 month after the end of February 2025?":                  `"2025-03-28"`,
		"Convert 3pm GMT to UTC":                                           `"2025-06-11T15:00:00Z"`,
		"What is 8:30+7:45?":                                               `"2025-06-11T08:30:00+07:45"`,
		"What time is it in Norfolk?":                                      `"2025-06-11T21:00:00+11:00"`,
		"How many hours since 11:00?":                                      `23`,
		"What is the date at midnight?":                                    `"2025-06-12"`,
		"Convert 3pm CST to UTC":                                           `"2025-06-11T21:00:00Z"`,
		"What is 1:30 am on 2 November 2025 in New York in UTC?":           `"2025-11-02T05:30:00Z"`,
		"How many weekdays between 2 June 2025 and 13 June 2025?":          `9`,
	})
}

func TestStoriesGetCodesBestReading(t *testing.T) {
	wantAll(t, harness.Unverified, map[string]string{
		"My lease started on 1 Sept 2024 and runs for 18 months. When does it end?":                           `"2026-03-01"`,
		"The wedding is on 20 September 2025. Invitations go out 6 weeks before. What date is that?":          `"2025-08-09"`,
		"Our call is at 9 am in Chicago on 2 July 2025. What time is that in Berlin?":                         `"2025-07-02T16:00:00+02:00"`,
		"Ann turns 30 today. She was born on 2 Feb 1990. What is the date tomorrow?":                          `"2020-02-03"`,
		"We meet every two weeks, starting 6 January 2025. Today is our 4th meeting. What is the date today?": `"2025-02-17"`,
		"Al believes it is 1 May 2020 today, but it is actually 8 May 2020. What was the date yesterday?":     `"2020-05-07"`,
		"How many days between 1 March 2025 and 31 March 2025, excluding weekends?":                           `21`,
		"What date is meant by \"tomorrow\" in this note?\n\nNote: Sent 3 May 2021. See you tomorrow.":        `"2021-05-04"`,
	})
}

func TestParseLeavesWhatItCannotAccountFor(t *testing.T) {
	skill, _ := dates.Skill().For(skills.Task{Now: wednesday})
	for _, input := range []string{
		"", "What is 10/2/25?", "What is Easter?", "How many days are in 3 weeks?", "What is the weather tomorrow?",
		"How many days between 1 March 2025 and 31 March 2025 except Sundays?",
		"How many days from 1 March 2025 to 31 March 2025, not inclusive?",
		"What is the date tomorrow? What was it yesterday?", "What is the date 30 days after the invoice?",
		"Yesterday was not 3 May 2021. What is the date in a week?", "Tom says today is 3 May 2021. What is the date tomorrow?",
		"A month ago it was 28 February 2023. What is the date today?", "I was born on 14 August 1990. How old is she?",
		"What time was it in Tokyo?", "What is 12:30 + 1:45?", "What date is 3-5 days from now?",
		"What date is meant by \"last Friday\" in this text: It is on the last Friday of term.",
		"How many nights from 2 May 2025 through 6 May 2025?", "How many days between 27 and 2 March 2025?",
		"How many full calendar months between 9 January 2025 and 12 June 2025?", "What time is 4 pm JST?",
		"Today is 3 May 2021? What is the date tomorrow?", "It is 4 pm tomorrow. What time is it?",
		"The fair is on 3 May 2021. Two days have passed. What is the date today?",
		"The anniversary of our move on 3 May 2021, which is today. What is the date today?",
		"What date does \"in 2 days\" mean in this note: They built the wall in 2 days.",
		"What date does \"tomorrow\" mean in this note: The captain shouted, tomorrow we land.",
		"What date does \"tomorrow\" mean in this note: Meet the leaders of tomorrow.",
		"What date does \"today\" mean in this note: Our students today read less.",
		"What date does \"today\" mean in this note: We live longer today.",
		"What date does \"tomorrow\" mean in this note: We will build a greener tomorrow.",
		"What date does \"tomorrow\" mean in this note: You eat like there is no tomorrow.",
		"What date does \"2 years ago\" mean in this note: The plaque states that it opened 2 years ago.",
		"What date does \"last Monday\" mean in this note: That was our last Monday together.",
		"What date does \"yesterday\" mean in this note: We want the report yesterday.",
		"What date does \"tomorrow\" mean in this note: We will sing Tomorrow at the show.",
		"The false date was 3 May 2021. Two days have passed. What is the date today?",
		"The intended wedding was on 3 May 2021. Two days have passed. What is the date today?",
		"We agreed on 3 May 2021. Two days have passed. What is the date today?",
		strings.Repeat("a day after ", 20_000) + "today",
	} {
		if args, ok := skill.Parse(input); ok {
			t.Errorf("%.80q was claimed as %s", input, args)
		}
	}
}

func TestModelsThatAgreeVerifyNothing(t *testing.T) {
	const input = "The parcel left on 2 May 2025 and came on 9 May 2025. Returns close 14 days after delivery. When is that?"
	for reply, value := range map[string]string{
		`{"option":"9 May 2025"}`: `"2025-05-23"`, `{"option":"2 May 2025"}`: `"2025-05-16"`, `garbage`: `"2025-05-16"`,
	} {
		skilltest.Want(t, start(t, reply).Ask(harness.Task{Input: input, Now: wednesday, Skill: "dates"}), harness.Unverified, value)
	}
}

func TestOtherQuestionsAreHandedBack(t *testing.T) {
	for _, input := range []string{"When did the war end?", "What happened on 20 July 1969?", "Tom works 5 days a week. How many days is that in 3 weeks?"} {
		skill, _ := dates.Skill().For(skills.Task{Input: input, Now: wednesday})
		if _, err := skill.Reading.Read(t.Context(), nil); !errors.Is(err, skills.ErrNotForSkill) {
			t.Errorf("%s: got %v", input, err)
		}
	}
}

func TestBadFormsNameTheirFault(t *testing.T) {
	for args, want := range map[string]string{
		`{"when":"31 April 2025"}`:                               "only 30 days",
		`{"when":"soonish"}`:                                     "not understood",
		`{"when":"now","zone":"Atlantis"}`:                       "IANA name",
		`{"when":"9 March 2025 2:30 am","from_zone":"New York"}`: "skip",
		`{"when":"today","format":"%Y"}`:                         "format",
		`{"ask":"difference","when":"today"}`:                    "two dates",
		`{"ask":"time","when":"tomorrow"}`:                       "no time of day",
	} {
		if _, err := dates.Skill().Execute(t.Context(), json.RawMessage(args)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", args, err, want)
		}
	}
}

func BenchmarkParseOfAnotherSkillsTask(b *testing.B) {
	skill, _ := dates.Skill().For(skills.Task{Now: wednesday})
	for b.Loop() {
		skill.Parse("Mia packs 6 boxes with 8 jars each, and has 5 jars loose. How many jars does she have?")
	}
}

type noModels struct{ skills.Models }

func (noModels) Readers() []skills.Role { return nil }
