package pool

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"tandem/internal/schema"
)

// grammarFor returns the schema that may be sent to a server for this request, if it needs one.
// Some keywords crash a server, and failover would carry them to the next.
func grammarFor(r *Request) (json.RawMessage, error) {
	if r.Schema == nil {
		return nil, nil
	}
	return schema.ForGrammar(r.Schema)
}

// fitSchema leaves the order's schema to the server if that enforces it, and else moves it to the prompt.
func (a *attempt) fitSchema(o *order) (constrained bool, err error) {
	if !o.shaped() {
		return false, nil
	}
	if !a.cfg.ignoresSchema {
		if constrained, err = a.enforcesSchemas(); err != nil {
			return false, err
		}
	}
	if constrained {
		if a.call.chat.ToolChoice != ToolRequired || a.cfg.hasToolChoice { // a forced tool call has its own
			o.Schema = a.call.grammar
		}
		return true, nil
	}
	instruction := "Reply with one JSON object and nothing else."
	if o.Schema != nil {
		var compact bytes.Buffer
		if err := json.Compact(&compact, o.Schema); err != nil {
			return false, badRequest("the schema is not JSON: " + err.Error())
		}
		instruction = "Reply with JSON that fits this JSON schema, and nothing else:\n" + compact.String()
	}
	o.instruct(instruction)
	o.Schema, o.JSON = nil, false
	return false, nil
}

// instruct adds to the system message, where the text stays part of a cached prefix.
func (o *order) instruct(text string) {
	o.added += messageTokens + countTokens(text)
	switch {
	case o.Prompt != "":
		o.Prompt = text + "\n\n" + o.Prompt
	case o.Messages[0].Role == "system":
		o.Messages = slices.Clone(o.Messages)
		o.Messages[0].Content += "\n\n" + text
	default:
		o.Messages = slices.Concat([]Message{{Role: "system", Content: text}}, o.Messages)
	}
}

// A schemaProbe remembers whether a deployment enforces schemas. A server may accept one and
// ignore it, depending on its version and the model, so only a trial can tell.
type schemaProbe struct {
	turn            chan struct{} // held while the fields are read or found out
	known, enforced bool
}

func newSchemaProbe() *schemaProbe { return &schemaProbe{turn: make(chan struct{}, 1)} }

// No model would give probeReply unless it was made to.
const (
	probeSchema = `{"type":"object","properties":{"zq":{"type":"string","enum":["k7"]}},"required":["zq"],"additionalProperties":false}`
	probeReply  = `{"zq":"k7"}`
)

func (a *attempt) enforcesSchemas() (bool, error) {
	probe := a.probe
	select {
	case probe.turn <- struct{}{}:
		defer func() { <-probe.turn }()
	case <-a.ctx.Done():
		return false, a.ctx.Err()
	}
	if probe.known {
		return probe.enforced, nil
	}
	o := &order{lease: a.lease, Request: *greeting(24)}
	o.Schema = json.RawMessage(probeSchema)
	out := newCollector(o, func(*Delta) { a.hear(nil) })
	err := out.run(a.ctx)
	if f := a.classify(err); f != nil && f.outcome != OutcomeBadRequest && f.outcome != OutcomeBadOutput {
		return false, err
	}
	// Blanks may use up the tokens, so the beginning has to do.
	got := strings.Join(strings.Fields(out.reply.Content), "")
	probe.known, probe.enforced = true, len(got) >= len(`{"zq`) && strings.HasPrefix(probeReply, got)
	a.pool.cfg.Logger.Debug("probed for schemas", "endpoint", a.cfg.Name, "model", a.model.name, "enforced", probe.enforced)
	if !a.beginAgain() {
		return false, fmt.Errorf("the probe outlasted its call: %w", errAbandoned)
	}
	return probe.enforced, nil
}

var errAbandoned = &fault{outcome: OutcomeCancelled, is: context.Canceled, text: "nobody waits for the reply"}
