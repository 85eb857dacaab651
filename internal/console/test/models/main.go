// Models serves scripted models on loopback, for the console's browser tests.
//
// It reads its rules from standard input, prints the URLs of two endpoints on one line, and ends when the input closes.
// A POST to an endpoint's /fault/NAME makes it "down", "fail" or "none".
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"time"

	"tandem/internal/fakemodel"
	"tandem/internal/papers"
)

// A rule answers the calls that it fits. The first to fit wins, and an empty field fits any call.
type rule struct {
	Model  string // the model's name
	Task   string // part of the last message
	Schema string // part of the schema
	Reply  string
	Millis int // that the reply takes
}

func reply(rules []rule, call fakemodel.Call) fakemodel.Reply {
	var texts []string
	for _, m := range call.Messages {
		texts = append(texts, m.Content)
	}
	if answer, isExam := papers.Answer(texts...); isExam {
		return fakemodel.Reply{Content: answer}
	}
	for _, r := range rules {
		if (r.Model == "" || r.Model == call.Model) && strings.Contains(call.Last(), r.Task) && strings.Contains(string(call.Schema), r.Schema) {
			return fakemodel.Reply{Content: r.Reply, Delay: time.Duration(r.Millis) * time.Millisecond}
		}
	}
	return fakemodel.Reply{Content: fakemodel.Greeting}
}

func serve(rules []rule) string {
	models := fakemodel.New(fakemodel.Config{
		Models: []string{"large", "small"},
		Slots:  4,
		Reply:  func(call fakemodel.Call) fakemodel.Reply { return reply(rules, call) },
	})
	faults := map[string]fakemodel.Fault{"down": fakemodel.Down, "fail": fakemodel.Fail, "none": fakemodel.None}
	mux := http.NewServeMux()
	mux.Handle("/", models)
	mux.HandleFunc("POST /fault/{name}", func(_ http.ResponseWriter, r *http.Request) { models.SetFault(faults[r.PathValue("name")]) })
	return httptest.NewServer(mux).URL
}

func main() {
	var rules []rule
	if err := json.NewDecoder(os.Stdin).Decode(&rules); err != nil {
		log.Fatal("read the rules: ", err)
	}
	fmt.Println(serve(rules), serve(rules))
	_, _ = io.Copy(io.Discard, os.Stdin)
}
