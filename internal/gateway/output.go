package gateway

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"net/http"
	"strconv"
	"time"

	"tandem/harness"
	"tandem/internal/schema/tree"
	"tandem/pool"
)

// stallTimeout is how long a client may leave one piece of a stream unread. It holds a slot meanwhile.
const stallTimeout = 30 * time.Second

var jsonContent = []string{"application/json"}

func sendJSON(w http.ResponseWriter, status int, body []byte) {
	w.Header()["Content-Type"] = jsonContent
	w.WriteHeader(status)
	_, _ = w.Write(body) // a client that has gone cannot be told
}

// A stream sends pieces as they come. Its status is not sent before the first, so that an early
// failure gets a real one.
type stream struct {
	w       http.ResponseWriter
	on      bool // the client asked for a stream
	started bool
	err     error // the first failed write
}

func (s *stream) begun() bool { return s.started }

func (s *stream) send(contentType string, piece []byte) error {
	if s.err != nil {
		return s.err
	}
	if !s.started {
		s.started = true
		h := s.w.Header()
		h.Set("Content-Type", contentType)
		h.Set("Cache-Control", "no-cache")
		h.Set("X-Accel-Buffering", "no") // or nginx holds the stream back
	}
	control := http.NewResponseController(s.w)
	_ = control.SetWriteDeadline(time.Now().Add(stallTimeout)) // only a real connection has one
	if _, s.err = s.w.Write(piece); s.err == nil {
		if err := control.Flush(); !errors.Is(err, http.ErrNotSupported) {
			s.err = err
		}
	}
	if s.err == nil {
		_ = control.SetWriteDeadline(time.Time{}) // the model may be silent for longer
	}
	return s.err
}

// text is JSON under construction. Chat replies are built by hand because they are the hot path:
// one for every call, and one for every streamed token.
type text []byte

func (t text) raw(s string) text { return append(t, s...) }
func (t text) str(s string) text { return tree.AppendString(t, s) }
func (t text) int(n int64) text  { return strconv.AppendInt(t, n, 10) }

// field appends a further member, unless its value is empty.
func (t text) field(name, value string) text {
	if value == "" {
		return t
	}
	return t.raw(`,"`).raw(name).raw(`":`).str(value)
}

// compact appends JSON on one line, as a stream needs it.
func (t text) compact(raw json.RawMessage) text {
	b := bytes.NewBuffer(t)
	if json.Compact(b, raw) != nil {
		return t.raw("null")
	}
	return b.Bytes()
}

// task appends the member that holds a task's whole result, if there is one.
func (t text) task(result *harness.Result) text {
	if result == nil {
		return t
	}
	raw, _ := json.Marshal(result) // on an error it is empty, and compact writes null
	return t.raw(`,"tandem":`).compact(raw)
}

// tokens appends log-probabilities, which both dialects spell alike.
func (t text) tokens(tokens []pool.Token, withTop bool) text {
	const impossible = -9999 // OpenAI's stand-in for minus infinity
	t = t.raw("[")
	for i, token := range tokens {
		t = t.comma(i).raw(`{"token":`).str(token.Text).raw(`,"logprob":`)
		t = strconv.AppendFloat(t, math.Max(token.Logprob, impossible), 'g', -1, 64)
		t = t.raw(`,"bytes":[`)
		for j := range len(token.Text) {
			t = t.comma(j).int(int64(token.Text[j]))
		}
		if t = t.raw("]"); withTop {
			t = t.raw(`,"top_logprobs":`).tokens(token.Top, false)
		}
		t = t.raw("}")
	}
	return t.raw("]")
}

// comma separates item i of a list from the one before.
func (t text) comma(i int) text {
	if i == 0 {
		return t
	}
	return t.raw(",")
}
