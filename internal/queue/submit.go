package queue

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base32"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"tandem/harness"
	"tandem/internal/store"
	"tandem/skills"
)

// Stated limits of a task, in bytes.
const (
	maxName = 512 // of an id, a job, a session or an idempotency key
	MaxMeta = 1 << 20
)

const titleLength = 120

// Submit returns once the task is on disk.
func (q *Queue) Submit(ctx context.Context, t harness.Task, o SubmitOptions) (State, error) {
	id, patience, onStored := newID(), o.Wait, o.Stored // so that o, with its form, is not kept for the wait
	watch := q.store.Watch(id)                          // begun first, it hears of the task and need not read it
	defer watch.Stop()
	stored, err := q.accept(ctx, id, t, o)
	if err != nil {
		return State{}, err
	}
	if onStored != nil {
		onStored()
	}
	if patience != 0 && !stored.Status.Ended() {
		if stored.ID != id { // its key named an earlier task
			watch = q.store.Watch(stored.ID)
			defer watch.Stop()
		}
		// The task is stored, so a wait that fails must not look like a refusal.
		if later, err := q.await(ctx, watch, patience); err == nil {
			return later, nil
		}
	}
	return q.state(ctx, stored, nearFront), nil
}

func (q *Queue) accept(ctx context.Context, id string, t harness.Task, o SubmitOptions) (store.Task, error) {
	if err := q.accepting(); err != nil {
		return store.Task{}, err
	}
	if err := q.validate(t, o); err != nil {
		return store.Task{}, err
	}
	in, err := submission(id, TaskBody{Task: t, Form: o.Form})
	if err != nil {
		return store.Task{}, err
	}
	in.Key, in.FailFast, in.Unattended = o.Key, o.FailFast, o.Unattended
	return q.store.Submit(ctx, in)
}

func submission(id string, t TaskBody) (store.Submission, error) {
	deadline, err := parseDeadline(t.Deadline)
	if err != nil {
		return store.Submission{}, err
	}
	body, err := store.Encode(t)
	if err != nil {
		return store.Submission{}, invalid("now", "%v", err) // all else that can fail was checked
	}
	return store.Submission{
		ID: id, Label: t.ID, Job: t.Job, Title: title(t.Input), Deadline: deadline, Body: body, Meta: t.Meta,
		Session: t.Session, Said: t.Input, Bound: t.World != "" || t.Root != "",
	}, nil
}

// Cancel ends a task. One that was already cancelled stays so; one that ended otherwise is ErrConflict.
func (q *Queue) Cancel(ctx context.Context, id string) (State, error) {
	t, ended, err := q.store.Cancel(ctx, id)
	if err != nil {
		return State{}, err
	}
	if ended {
		q.report(t)
	}
	return q.state(ctx, t, nearFront), nil
}

// Decide answers the approval that a task waits for. Any other approval id is ErrConflict.
func (q *Queue) Decide(ctx context.Context, id, approval string, approve bool) (State, error) {
	t, err := q.store.Decide(ctx, id, approval, approve)
	if err != nil {
		return State{}, err
	}
	if t.Status.Ended() {
		q.report(t)
	}
	return q.state(ctx, t, nearFront), nil
}

func invalid(field, format string, args ...any) error {
	return &InvalidError{Field: field, Code: harness.CodeInvalidTask, Message: field + ": " + fmt.Sprintf(format, args...)}
}

// A text is the value of a named field.
type text struct{ field, value string }

func checkTexts(texts ...text) error {
	for _, t := range texts {
		if !store.Storable(t.value) {
			return invalid(t.field, "it holds a NUL character or is not UTF-8; send text as UTF-8, and anything else as a document's base64 data")
		}
	}
	return nil
}

func (q *Queue) validate(t harness.Task, o SubmitOptions) error {
	texts := []text{{"id", t.ID}, {"job", t.Job}, {"session", t.Session}, {"Idempotency-Key", o.Key}}
	for _, name := range texts {
		if len(name.value) > maxName {
			return invalid(name.field, "it has %d bytes, and the limit is %d; shorten it", len(name.value), maxName)
		}
	}
	texts = append(texts, text{"input", t.Input}, text{"skill", t.Skill})
	for i, d := range t.Documents {
		texts = append(texts, text{fmt.Sprintf("documents[%d].name", i), d.Name}, text{fmt.Sprintf("documents[%d].text", i), d.Text})
	}
	for i, turn := range t.History {
		texts = append(texts, text{fmt.Sprintf("history[%d].content", i), turn.Content})
	}
	if err := checkTexts(texts...); err != nil {
		return err
	}
	if err := cmp.Or(checkSession(t), q.checkForm(t, o.Form)); err != nil {
		return err
	}
	if len(t.Meta) > MaxMeta {
		return invalid("meta", "it has %d bytes, and the limit is %d; keep the data yourself, and send a key to it", len(t.Meta), MaxMeta)
	}
	for field, raw := range map[string][]byte{"meta": t.Meta, "schema": t.Schema} {
		if len(raw) > 0 && !(utf8.Valid(raw) && json.Valid(raw)) {
			return invalid(field, "it is not JSON in UTF-8")
		}
	}
	return runnerRefusal(q.config.Runner.Validate(t))
}

// runnerRefusal takes the field from a message of the form "field: what is wrong".
func runnerRefusal(err error) error {
	if err == nil {
		return nil
	}
	refusal := &InvalidError{Code: harness.CodeInvalidTask, Message: err.Error()}
	if coded, ok := errors.AsType[*skills.Error](err); ok {
		refusal.Code = coded.Code
	}
	if field, _, ok := strings.Cut(refusal.Message, ":"); ok && !strings.Contains(field, " ") {
		refusal.Field = field
	}
	return refusal
}

func parseDeadline(text string) (time.Duration, error) {
	if text == "" {
		return 0, nil
	}
	d, err := time.ParseDuration(text)
	if err != nil || d <= 0 {
		return 0, invalid("deadline", "%.40q is not a positive duration, such as 90s or 2h", text)
	}
	return d, nil
}

var idAlphabet = base32.NewEncoding("0123456789abcdefghjkmnpqrstvwxyz").WithPadding(base32.NoPadding)

// newID starts with the time, so that new ids lie together in the index.
func newID() string {
	var b [17]byte
	binary.BigEndian.PutUint64(b[:], uint64(time.Now().UnixMilli()))
	rand.Read(b[8:])
	return idAlphabet.EncodeToString(b[2:])
}

// title returns the start of the input as one printable line.
func title(input string) string {
	line := make([]rune, 0, titleLength+1)
	for word := range strings.FieldsFuncSeq(input, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }) {
		if len(line) > 0 {
			line = append(line, ' ')
		}
		for _, r := range word {
			if len(line) >= titleLength {
				return string(line) + "…"
			}
			line = append(line, r)
		}
	}
	return string(line)
}
