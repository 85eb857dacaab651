// Package papers holds the questions of the models' entrance exams.
package papers

import (
	"encoding/json"
	"slices"

	"tandem/internal/jsonobj"
)

// A Paper is one exam: a form with one field, some worked examples, and the questions.
type Paper struct {
	Instructions string
	Field        string
	Schema       json.RawMessage
	Worked       []Question
	Questions    []Question
}

// A Question is a task and the value that it calls for.
type Question struct {
	Task   string
	Answer any
}

// ByKind holds an exam for each kind of reading. No answer is right more than twice in one, so a model that always says
// the same cannot pass.
var ByKind = map[string]Paper{
	"choosing": {
		Instructions: "Name the topic: weather, food, travel or music.",
		Field:        "topic",
		Schema:       jsonobj.Enum("weather", "food", "travel", "music"),
		Worked: []Question{
			{"Will it snow?", "weather"},
			{"Play a song.", "music"},
			{"Book a flight.", "travel"},
			{"Boil the pasta.", "food"},
		},
		Questions: []Question{
			{"Bake some bread.", "food"},
			{"When is my train to Rome?", "travel"},
			{"Never mind lunch, tune the guitar.", "music"},
			{"A storm is coming.", "weather"},
			{"Who wrote this symphony?", "music"},
			{"The concert can wait, the soup needs salt.", "food"},
			{"Find a hotel in Lima.", "travel"},
			{"Is it windy outside?", "weather"},
		},
	},
	"copying": {
		Instructions: "Copy the price, or null if none is stated.",
		Field:        "price",
		Schema:       json.RawMessage(`{"type":["number","null"]}`),
		Worked: []Question{
			{"3 pens cost 12 euros.", 12},
			{"I want 5 hats.", nil},
			{"For 40 euros you get 2 tickets.", 40},
		},
		Questions: []Question{
			{"7 lamps sell for 85 euros.", 85},
			{"I paid 19 euros for 4 cups.", 19},
			{"Room 210 is 64 euros a night.", 64},
			{"Send 9 chairs.", nil},
			{"On day 6 the fare was 2.5 euros.", 2.5},
			{"It costs 730 euros and weighs 11 kg.", 730},
			{"Bus 58 is late.", nil},
			{"Order 4471 came to 93 euros.", 93},
		},
	},
	// Two models that go by key words make the same mistakes and so agree. These questions hold
	// idle numbers and misleading words, which is what tells such a model from one that reads.
	"writing": {
		Instructions: "Write the arithmetic expression that answers the question. Use only the numbers it needs. Do not compute it.",
		Field:        "expression",
		Schema:       json.RawMessage(`{"type":"string"}`),
		Worked: []Question{
			{"A shop has 45 hats and 12 belts, and sells 17 hats. How many hats are left?", "45-17"},
			{"There are 6 trays of 8 eggs and 5 loose eggs. How many eggs are there?", "6*8+5"},
		},
		Questions: []Question{
			{"Lena is 14 cm shorter than Piet. Lena is 151 cm tall. How tall is Piet?", "151+14"},
			{"A bus left with 23 riders. Some got on, 9 got off, and it arrived with 31. How many got on?", "31-23+9"},
			{"A club of 17 members shares 96 posters equally among its 8 rooms. How many posters does a room get?", "96/8"},
			{"Tia read 41 pages on Monday, 28 on Tuesday and 35 on Friday. How many fewer did she read on Tuesday than on Friday?", "35-28"},
			{"After giving away 26 stamps and losing 7, Raj has 52. How many did he start with?", "52+26+7"},
			{"Each of 13 crates holds 24 pears. 57 pears are rotten. How many are good?", "13*24-57"},
			{"A rope of 72 m is 4 times as long as a chain. How long are the two together?", "72+72/4"},
			{"Of 63 guests, 29 are adults and the rest children. How many more children than adults are there?", "63-29-29"},
		},
	},
}

// Form returns the right reply to a question.
func (p Paper) Form(q Question) json.RawMessage {
	return jsonobj.Object{{Key: p.Field, Value: jsonobj.Encode(q.Answer)}}.JSON()
}

// Answer returns the right reply if one of a chat's messages is an exam question.
func Answer(messages ...string) (reply string, isExam bool) {
	for _, paper := range ByKind {
		for _, q := range paper.Questions {
			if slices.Contains(messages, q.Task) {
				return string(paper.Form(q)), true
			}
		}
	}
	return "", false
}
