// Score holds the results of `tandem batch` against a suite of tasks with known answers.
//
//	go run ./bench/score SUITE.jsonl RESULTS.jsonl
//
// A case is {"id", "input", "expect": {"number"}}, or has {"json"} with the fields that the value
// must have. One with no expect has no right answer, so verifying any answer to it counts as wrong.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"math"
	"os"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"tandem/harness"
)

type testCase struct {
	ID     string
	Expect *expectation
}

type expectation struct {
	Number float64
	JSON   map[string]any
}

func (e expectation) metBy(r harness.Result) bool {
	if e.JSON == nil {
		return answers(r, e.Number)
	}
	var got map[string]any
	if r.Status != harness.Done || json.Unmarshal(r.Value, &got) != nil {
		return false
	}
	for field, want := range e.JSON {
		if !reflect.DeepEqual(got[field], want) {
			return false
		}
	}
	return true
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: score SUITE.jsonl RESULTS.jsonl")
	}
	results := map[string]harness.Result{}
	for _, r := range readLines[harness.Result](os.Args[2]) {
		results[r.ID] = r
	}
	cases := readLines[testCase](os.Args[1])
	var right, verified, wronglyVerified int
	var seconds float64
	for _, c := range cases {
		r := results[c.ID]
		seconds += r.Usage.Planner.Seconds + r.Usage.Worker.Seconds + r.Usage.Embedder.Seconds
		isRight := c.Expect != nil && c.Expect.metBy(r)
		if isRight {
			right++
		}
		if r.Verdict == harness.Verified {
			if verified++; !isRight {
				wronglyVerified++
				fmt.Println("wrongly verified:", c.ID)
			}
		}
	}
	fmt.Printf("%d cases, %d right, %d verified, %d wrongly verified, %.0f model seconds\n", len(cases), right, verified, wronglyVerified, seconds)
}

var number = regexp.MustCompile(`-?\d[\d,]*(?:\.\d+)?(?:e[-+]?\d+)?`)

// answers reports whether the value, or else the text after the last "=", holds that number and no other.
func answers(r harness.Result, want float64) bool {
	text := string(r.Value)
	if text == "" {
		text = r.Answer[strings.LastIndex(r.Answer, "=")+1:]
	}
	found := number.FindAllString(text, -1)
	for _, spelled := range found {
		got, err := strconv.ParseFloat(strings.ReplaceAll(spelled, ",", ""), 64)
		if err != nil || math.Abs(got-want) > 1e-6*math.Abs(want) {
			return false
		}
	}
	return len(found) > 0
}

func readLines[T any](path string) []T {
	data, err := os.ReadFile(path)
	if err != nil {
		log.Fatal(err)
	}
	var all []T
	for line := range strings.Lines(string(data)) {
		var one T
		if err := json.Unmarshal([]byte(line), &one); err != nil {
			log.Fatalf("%s, line %d: %v", path, len(all)+1, err)
		}
		all = append(all, one)
	}
	return all
}
