package material_test

import (
	"encoding/json"
	"strings"
	"testing"

	"tandem/skills"
	"tandem/skills/internal/material"
)

const (
	topic   = `{"properties":{"topic":{"enum":["billing","delivery","other"]}}}`
	bare    = `{"enum":["billing","delivery","other"]}`
	person  = `{"properties":{"name":{"type":"string"},"age":{"type":"integer"}}}`
	order   = `{"properties":{"order_number":{"type":"string"}}}`
	yesOrNo = `{"enum":["yes","no"]}`
)

func split(input, schema string) material.Parts {
	return material.Split(skills.Task{Input: input, Schema: json.RawMessage(schema)})
}

func TestSplitFindsTheMaterial(t *testing.T) {
	const text = "my parcel never came"
	for _, c := range []struct{ input, schema, want string }{
		{"Classify: " + text, topic, text},
		{"\ufeffClassify this.\r\n\r\nTicket: " + text + "\r\n", topic, text},
		{"Categorise the following. Be careful with jokes.\nUse other if unsure.\n\nCustomer message: " + text, topic, text},
		{"Which topic is this?\n\nGripe: " + text, topic, text},
		{"Label the text below.\n\n" + text, topic, text},
		{"Pick the best category for: " + text, topic, text},
		{"What is this message about? " + text, topic, text},
		{"Triage this ticket.\n```\n" + text + "\n```", topic, text},
		{"Classify the mail.\n<email>" + text + "</email>", topic, text},
		{`Is "` + text + `" about billing or delivery?`, bare, text},
		{`Classify "` + text + `" as billing or delivery.`, "", text},
		{`Which team should get this: “` + text + `”`, bare, text},
		{"Classify as one of: billing, delivery, other. Text: " + text, "", text},
		{"Classify into: billing, delivery or other: " + text, "", text},
		{"Classify this message.\nLabels: billing, delivery\nMessage: " + text + "\nLabel:", "", text},
		{"Sort the message into these categories:\n- billing: money\n- delivery: parcels\n\n" + text, "", text},
		{"Route this ticket.\nbilling: charges\ndelivery: parcels\n\n" + text, topic, text},
		{"You are a support ticket classifier.\n\nInput: " + text, topic, text},
		{text + "\n\nClassify the message above.", topic, text},
		{text, topic, text},
		{"Classify this: it came at 10:30, see: http://example.com", topic, "it came at 10:30, see: http://example.com"},
		{"Classify this mail:\nI got an error.\nMessage: card refused", topic, "I got an error.\nMessage: card refused"},
		{"Classify this mail.\n\nHi,\nI got an error.\nMessage: card refused", topic, "Hi,\nI got an error.\nMessage: card refused"},
		{"Classify this mail.\n\nSubject: late\n\n" + text, topic, "Subject: late\n\n" + text},
		{"Extract the fields.\n\nName: Ada\nAge: 36", person, "Name: Ada\nAge: 36"},
		{"Extract the name and age from: Ada is 36", person, "Ada is 36"},
		{"Get the name and age. Ada is 36.", person, "Ada is 36."},
		{"Who is this about, and how old are they?\n\nAda turned 36 last week.", person, "Ada turned 36 last week."},
		{"My problem is this: order 5512 is late.", order, "My problem is this: order 5512 is late."},
		{"Where is my order 5512?", order, "Where is my order 5512?"},
		{"Order 5512 is late. Can you help?", order, "Order 5512 is late. Can you help?"},
	} {
		p := split(c.input, c.schema)
		if got := p.Span.Of(c.input); got != c.want || p.Demand != material.Reading {
			t.Errorf("%q: the material is %q (%s), want %q", c.input, got, p.Why, c.want)
		}
	}
}

func TestWhatTakesMoreThanReadingIsNeverReading(t *testing.T) {
	const animals = `{"properties":{"category":{"enum":["mammal","fish"]}}}`
	for _, c := range []struct {
		input, schema string
		want          material.Demand
	}{
		{"Is 91 prime?", yesOrNo, material.Other},
		{"Is Sydney the capital of Australia?", `{"properties":{"answer":{"type":"boolean"}}}`, material.Other},
		{"91", `{"properties":{"is_prime":{"type":"boolean"}}}`, material.Other},
		{"What is the capital of France?", `{"properties":{"capital":{"type":"string"}}}`, material.Other},
		{"Capital of France", `{"properties":{"capital":{"type":"string"}}}`, material.Other},
		{"Which is larger, Mars or Venus?", `{"enum":["Mars","Venus"]}`, material.Other},
		{"Pick the largest planet.", `{"enum":["Mars","Venus"]}`, material.Other},
		{"Write a poem", `{"properties":{"title":{},"text":{}}}`, material.Other},
		{"Summarise this article: the council met and argued about bins", `{"properties":{"summary":{}}}`, material.Other},
		{"Ada is 36 and Bo is twice that. How old is Bo?", person, material.Other},
		{"Is this number prime: 91", yesOrNo, material.Unsure},
		{"Is this statement true: the sun goes round the earth", yesOrNo, material.Unsure},
		{"The sun goes round the earth.", yesOrNo, material.Unsure},
		{"Classify this animal: the great blue whale of the south", animals, material.Unsure},
		{"Classify as mammal or fish: whale", "", material.Unsure},
		{"whale", animals, material.Unsure},
		{"What category is a whale?", animals, material.Unsure},
		{"Extract the name and calculate the age: Ada was born in 1990", person, material.Unsure},
		{"I have 3 pears and eat one. How many are left?", `{"properties":{"pears":{}}}`, material.Unsure},
	} {
		if p := split(c.input, c.schema); p.Demand != c.want || p.Why == "" {
			t.Errorf("%q: demand %d (%s), want %d", c.input, p.Demand, p.Why, c.want)
		}
	}
}

func TestDocumentsAreTheMaterial(t *testing.T) {
	for input, want := range map[string]material.Demand{
		"Classify the attached letter.":     material.Reading,
		"Could we cancel after six months?": material.Unsure,
		"Write a reply.":                    material.Other,
	} {
		p := material.Split(skills.Task{Input: input, Schema: json.RawMessage(bare), Documents: []skills.Document{{Name: "a.txt"}}})
		if p.Instruction != input || !p.Span.Empty() || p.Demand != want {
			t.Errorf("%q gives %+v, want demand %d", input, p, want)
		}
	}
}

func FuzzSplit(f *testing.F) {
	f.Add("Classify as a or b: \"x y\"\n\nHi,\n> z\n--\n")
	f.Add("Is this：“ ”```")
	f.Fuzz(func(t *testing.T, input string) {
		for _, schema := range []string{"", topic, person} {
			if p := split(input, schema); !strings.Contains(input, p.Span.Of(input)) || (p.Why == "") != (p.Demand == material.Reading) {
				t.Errorf("%q gives %+v", input, p)
			}
		}
		at := 0
		for _, s := range material.Sections(input) {
			if s.Start != at || s.Empty() {
				t.Fatalf("%q: a section runs from %d to %d, after %d", input, s.Start, s.End, at)
			}
			at = s.End
		}
		if at != len(input) {
			t.Errorf("%q: the sections end at %d", input, at)
		}
	})
}

func BenchmarkSplitLongestInput(b *testing.B) {
	for name, unit := range map[string]string{"lines": "a: b\n", "quotes": "'a \"b ", "prose": "Classify this text. ", "headers": "To: x\n"} {
		input := "Classify this.\n" + strings.Repeat(unit, 256<<10/len(unit))
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				split(input, topic)
			}
		})
	}
}
