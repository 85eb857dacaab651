package client_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"

	"tandem/harness"
	"tandem/internal/client"
	"tandem/internal/fakemodel"
	"tandem/internal/queue"
)

// frame writes an event in one of the ways that the format allows, and that a proxy may turn it into.
func frame(name, id string, data any, style uint8) string {
	encoded, _ := json.Marshal(data)
	if style&1 != 0 {
		encoded, _ = json.MarshalIndent(data, "", " ")
	}
	lines := []string{"event: " + name, "data: " + strings.ReplaceAll(string(encoded), "\n", "\ndata: ")}
	if id != "" {
		lines = append(lines, "id: "+id)
	}
	if style&2 != 0 {
		slices.Reverse(lines)
	}
	text := strings.Join(lines, "\n") + "\n\n"
	if style&4 != 0 {
		text = ":\n\nevent: later\ndata: ?\n\nretry: 1\n" + text
	}
	if style&8 != 0 {
		text = strings.ReplaceAll(text, "\ndata: ", "\ndata:")
	}
	if style&16 != 0 {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

func FuzzAStreamCutAnywhereGivesEachEventOnce(f *testing.F) {
	f.Add("a|data: b\n\nid: 9|é", uint8(0), []byte{30, 90, 0, 200})
	f.Add("a|b", uint8(31), []byte{140})
	f.Fuzz(func(t *testing.T, text string, style uint8, cuts []byte) {
		text = string([]rune(text))
		want := strings.Split(text, "|")
		synctest.Test(t, func(t *testing.T) {
			server := func(w http.ResponseWriter, r *http.Request) {
				if r.Method == http.MethodPost {
					io.WriteString(w, `{"task_id":"t","status":"queued"}`)
					return
				}
				stream := frame("status", "", harness.Result{Status: harness.Running}, style)
				for i, _ := strconv.Atoi(r.Header.Get("Last-Event-ID")); i < len(want); i++ {
					stream += frame("trace", fmt.Sprint(i+1), harness.Event{Text: want[i]}, style)
				}
				stream += frame("result", "", harness.Result{Status: harness.Done, Answer: text}, style)
				if len(cuts) > 0 {
					stream, cuts = stream[:len(stream)*int(cuts[0])/256], cuts[1:min(len(cuts), 8)]
				}
				io.WriteString(w, stream)
			}
			var got []string
			c := client.Client{URL: "http://tandem", HTTP: &http.Client{Transport: fakemodel.Network{"tandem": http.HandlerFunc(server)}}}
			result, err := c.Run(t.Context(), harness.Task{}, client.Options{Watch: func(u queue.Update) {
				if u.Event != nil {
					got = append(got, u.Event.Text)
				}
			}})
			if err != nil || result.Answer != text || !slices.Equal(got, want) {
				t.Fatalf("%q arrives as %q, and ends in %+v, %v", want, got, result, err)
			}
		})
	})
}
