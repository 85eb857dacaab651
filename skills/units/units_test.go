package units_test

import (
	"strings"
	"testing"

	"tandem/harness"
	"tandem/internal/skilltest"
	"tandem/skills"
	"tandem/skills/calculator"
	"tandem/skills/units"
)

func start(t *testing.T, locale string, model skilltest.Script) *skilltest.Rig {
	t.Helper()
	return skilltest.Setup{
		Skills: []skills.Skill{calculator.Skill(), units.Skill()}, Worker: model, Planner: model, Config: harness.Config{Locale: locale},
	}.Start(t)
}

func TestPlainConversionsAreVerifiedWithNoModel(t *testing.T) {
	rig := start(t, "", nil)
	for task, want := range map[string]string{
		"26.2 miles to km":                                       "42.1648128",
		"–5 °C to °F":                                            "23",
		"10 ft. 6 in. to m":                                      "3.2004",
		"whats 50f in c":                                         "10",
		"A temperature rise of 10 °C in °F":                      "18",
		`how many cm is 5'11"`:                                   "180.34",
		"I'm 5 foot 4, what's that in cm?":                       "162.56",
		"an hour and a half in seconds":                          "5400",
		"3 hours 20 in minutes":                                  "200",
		"I weigh 2 kg, how much do I weigh in g?":                "2000",
		"My height is 2 m. How tall is that in cm?":              "200",
		"1 1/2 inches to mm":                                     "38.1",
		"60 miles an hour in metres per second":                  "26.8224",
		"2 g·cm⁻³ to kg/m3":                                      "2000",
		"3 W/m²K to mW/(cm²·K)":                                  "0.3",
		"500 mW to MW":                                           "0.0000005",
		"1 GiB in MB":                                            "1073.741824",
		"How many pints in a gallon?":                            "8",
		"90 degrees in radians":                                  "1.5707963267949",
		"120 rpm to Hz":                                          "2",
		"150 rad to Gy":                                          "1.5",
		"5 L/100km to km/L":                                      "20",
		"6 per minute to 1/s":                                    "0.1",
		"2 u to kg":                                              "3.32107814e-27",
		"190.5 cm in feet and inches":                            `"6 feet 3 inches"`,
		"10 miles to km, rounded to 1 decimal place":             "16.1",
		"If 1 cup = 125 g, how many grams is 3 cups?":            "375",
		"Using 1 kg = 2.2 lb, convert 154 lb to kg":              "70",
		"Convert 90 mg/dL to mmol/L (molar mass 180 g/mol)":      "5",
		"Convert 2 Gy to Sv with a weighting factor of 20":       "40",
		"Convert 15 mg/kg/day to mg/day for a 20 kg child":       "300",
		"Convert 2 barg to bara at an ambient pressure of 1 bar": "3",
		"The parcel weighs 3 kg. What is its weight in grams?":   "3000",
	} {
		t.Run(task, func(t *testing.T) { skilltest.Want(t, rig.Ask(harness.Task{Input: task}), harness.Verified, want) })
	}
}

func TestAnOpenConventionIsNamedUnlessTheLocaleChooses(t *testing.T) {
	for _, c := range []struct{ locale, task, want, assumes string }{
		{"", "2 gallons to litres", "7.570823568", "US measures"},
		{"en-US", "2 gallons to litres", "7.570823568", ""},
		{"en-GB", "2 gallons to litres", "9.09218", ""},
		{"en-AU", "2 tbsp to mL", "40", ""},
		{"en-GB", "2 tons to kg", "2000", "metric ton"},
		{"en-US", "2 MB to kB", "2000", "1000 bytes"},
		{"en-US", "1 year in days", "365", "365 days"},
		{"", "100 calories to kJ", "418.4", "food calorie"},
		{"", "1 barg to kPa absolute", "201.325", "standard"},
		{"", "1,5 km to m", "1500", "read as 1.5"},
		{"", "3 mw to kW", "3000", "not mW"},
		{"", "3 Mg to kg", "3000", "mega"},
		{"", "1000 cal to kJ", "4.184", "food"},
		{"", "10k in m", "10000", "kilometres"},
		{"", "3 N·m to J", "3", "torque"},
	} {
		got := start(t, c.locale, nil).Ask(harness.Task{Input: c.task})
		verdict := harness.Unverified
		if c.assumes == "" {
			verdict = harness.Verified
		}
		if skilltest.Want(t, got, verdict, c.want); !strings.Contains(got.Reason, c.assumes) {
			t.Errorf("%s: the reason %q does not name %q", c.task, got.Reason, c.assumes)
		}
	}
}

func TestImpossibleConversionsSayWhy(t *testing.T) {
	rig := start(t, "", nil)
	for task, want := range map[string]string{
		"Convert 5 kg to metres":              "kg (mass) to metres (length)",
		"2 Gy to Sv":                          "Gy (absorbed dose) to Sv (equivalent dose)",
		"50 Hz to Bq":                         "differ in kind",
		"5 kVA to kW":                         "apparent power",
		"5 mL/L to mg/kg":                     "ratio of volume",
		"Convert a torque of 50 Nm to joules": "torque and energy",
		"-300 °C to K":                        "below absolute zero",
		"0 mpg to L/100km":                    "no reciprocal",
	} {
		if got := rig.Ask(harness.Task{Input: task}); got.Error == nil || !strings.Contains(got.Error.Message, want) {
			t.Errorf("%s: got %v, want an error with %q", task, got.Error, want)
		}
	}
}

func TestMoreThanAConversionIsNotVerifiedThoughBothModelsAgree(t *testing.T) {
	for task, reading := range map[string]string{
		"temp - 5 °C to °F":                                              `{"from":"5 °C","to":"°F"}`,
		"What is half of 10 km in miles?":                                `{"from":"10 km","to":"miles"}`,
		"Each box weighs 5 kg. What do 3 boxes weigh in pounds?":         `{"from":"5 kg","to":"pounds"}`,
		"A circle has a radius of 5 m. What is its diameter in feet?":    `{"from":"5 m","to":"feet"}`,
		"I walked 3 km and 2 km. How many miles is that?":                `{"from":"3 km","to":"miles"}`,
		"I have 2 kg and Jo matches me. How many grams is that?":         `{"from":"2 kg","to":"grams"}`,
		"The water warmed 10 °C. What is that in °F?":                    `{"from":"10 °C","to":"°F"}`,
		"How many grams of protein in 8 oz of chicken?":                  `{"from":"8 oz","to":"grams"}`,
		"Convert 5 miles to km and email it to Bo":                       `{"from":"5 miles","to":"km"}`,
		"I swam 3 miles on Monday. Convert 10 km to yards.":              `{"from":"3 miles","to":"yards"}`,
		"The stone on our farm comes to 6 kg. Convert 2 stone to grams.": `{"from":"2 stone","to":"grams"}`,
	} {
		got := start(t, "", skilltest.Says(reading)).Ask(harness.Task{Input: task, Skill: "units"})
		if got.Verdict == harness.Verified {
			t.Errorf("%s: verified as %s", task, got.Answer)
		}
	}
}

func TestWordsRoundTheAmountThatMayChangeItLeaveAGap(t *testing.T) {
	rig := start(t, "", skilltest.Says(`{"from":"4 m","to":"feet"}`))
	for _, task := range []string{
		"We sawed lengths from a stack of 4 m planks. How many feet is that?",
		"The river is 4 m on the plan. How many feet is that?",
		"The plan is to scale. The river is 4 m. How many feet is that?",
		"The tree is 4 m tall. What is my height in feet?",
		"The ditch is 4 m wide. How long is it in feet?",
		"We regularly swim 4 m. How many feet is that?",
		"Convert the diameter of 4 m radius to feet",
		"Convert 4 ft 3 boards to metres",
		"Convert a slice of 4 m to feet",
		"Convert the depth of a 4 m shelf to feet",
		"Convert a 4 m wheel's rim to feet",
		"Convert 4 m to feet (outward only)",
		"We reckon 3 ft/m. Convert 4 m to feet.",
		"Convert 4 days of sick time to hours",
	} {
		if got := rig.Ask(harness.Task{Input: task, Skill: "units"}); got.Verdict != harness.Unverified {
			t.Errorf("%s: %s as %s", task, got.Verdict, got.Answer)
		}
	}
}

func TestAnAmountThatMayBeOfSomethingElseLeavesAGap(t *testing.T) {
	rig := start(t, "en-US", skilltest.Says(`{}`))
	for task, verdict := range map[string]harness.Verdict{
		"She lent me 30 pounds. What is that in kg?":                  harness.Unverified,
		"The crate weighs 30 pounds. What is that in kg?":             harness.Verified,
		"3 pounds of apples in kg":                                    harness.Verified,
		"My necklace is 9 carat. What is that in grams?":              harness.Unverified,
		"2 quarts of cherries in litres":                              harness.Unverified,
		"2 quarts of broth in litres":                                 harness.Verified,
		"6 yards of mulch in metres":                                  harness.Unverified,
		"half a yard of sand in metres":                               harness.Unverified,
		"10 litres of compost in quarts":                              harness.Unverified,
		"The hall is 9 m. How high is it in feet?":                    harness.Unverified,
		"The lift can take 400 kg. How many grams is it?":             harness.Unverified,
		"I cycled 9 km. Convert it to metres.":                        harness.Verified,
		"5.11 ft in cm":                                               harness.Unverified,
		"5.9 feet in cm":                                              harness.Unverified,
		"The shelf is 5.9 feet long. What is that in cm?":             harness.Verified,
		"4.50 min/km in km/h":                                         harness.Unverified,
		"60 m/h in km/h":                                              harness.Unverified,
		"How many kelvin in one degree Celsius?":                      harness.Unverified,
		"8 oz of milk in grams":                                       harness.Unverified,
		"8 fl oz of milk in ml":                                       harness.Verified,
		"I sailed 20 miles. What is that in km?":                      harness.Unverified,
		"The snack has 200 cal. What is that in kcal?":                harness.Unverified,
		"My car in Scotland does 40 mpg. What is that in L/100km?":    harness.Unverified,
		"My car does 40 mpg. What is that in L/100km?":                harness.Verified,
		"1.30 hours in minutes":                                       harness.Unverified,
		"Lunch is at 13 h. How many minutes is that?":                 harness.Unverified,
		"The door of the safe weighs 9 kg. How heavy is it in grams?": harness.Unverified,
		"The lift can take 400 kg. How heavy is it in grams?":         harness.Unverified,
		"The safe weighs 90 kg. How heavy is it in grams?":            harness.Verified,
		"My uncle weighs 90 kg. How much do I weigh in grams?":        harness.Unverified,
		"The barn is 40 m away. How big is it in feet?":               harness.Unverified,
	} {
		if got := rig.Ask(harness.Task{Input: task, Skill: "units"}); got.Verdict != verdict {
			t.Errorf("%s: %s as %s (%s)", task, got.Verdict, got.Answer, got.Reason)
		}
	}
}

func TestAModelConfirmsWhichAmountIsMeant(t *testing.T) {
	rig := start(t, "", skilltest.Says(`{"from":"10 km","to":"m"}`))
	got := rig.Ask(harness.Task{Input: "I swam 3 miles on Monday. Convert 10 km to m.", Skill: "units"})
	skilltest.Want(t, got, harness.Verified, "10000")
	if calls := len(rig.Chats("worker")) + len(rig.Chats("planner")); calls != 1 {
		t.Errorf("it took %d calls, want 1", calls)
	}
}

func TestWordProblemsAreLeftToOtherSkills(t *testing.T) {
	for _, task := range []string{
		"A train goes 60 mph for 2 hours. How many miles does it cover?",
		"How many calories are in 100 g of rice?",
		"What is 12 times 4?",
		strings.Repeat("5 km to m ", 20000),
	} {
		if _, suits := units.Skill().For(skills.Task{Input: task}); suits != skills.Unsuited {
			t.Errorf("%.60s is offered to units", task)
		}
	}
}

func BenchmarkParse(b *testing.B) {
	skill := units.Skill()
	for b.Loop() {
		skill.For(skills.Task{Input: "The parcel weighs 3 kg. How many pounds is that?"})
	}
}
