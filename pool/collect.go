package pool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

const (
	longestBlankRun = 24 // pieces; Ollama would drop the stream at about 30
	blanksAfterForm = 3  // pieces; a grammar allows more, but they can add nothing
	repeatsToBlame  = 20 // of one piece, for a stream that then just ends
	spareTokens     = 8  // beyond the cap, before we enforce it ourselves
)

const noToolCall = "it called none of the tools, though it had to"

// errEnough ends a generation that we need no more of. Closing its connection frees the hardware.
var errEnough = errors.New("the reply is complete")

// A collector gathers a streamed reply, and ends one that would not end by itself.
type collector struct {
	order *order
	pass  func(*Delta) // gets each piece, or nil for a mere sign of life

	form        bool   // the content should be JSON
	forcedTools []Tool // and is really a call of one of these

	reply  Reply // the dialect sets Finish and the token counts
	loaded time.Duration

	content, thinking       strings.Builder
	held                    string // may be the beginning of a stop sequence
	last                    string
	piece                   Delta // the one being passed on
	pieces, blanks, repeats int
}

func newCollector(o *order, pass func(*Delta)) *collector { return &collector{order: o, pass: pass} }

func (c *collector) run(ctx context.Context) error {
	err := c.order.dialect.chat(ctx, c.order, c)
	if err != nil && !errors.Is(err, errEnough) {
		return err
	}
	if c.held != "" {
		c.keep(Delta{Content: c.held})
	}
	c.reply.Content, c.reply.Thinking = c.content.String(), c.thinking.String()
	// A count below zero is none: it would give a task its budget back.
	c.reply.PromptTokens, c.reply.OutputTokens = max(c.reply.PromptTokens, 0), cmp.Or(max(c.reply.OutputTokens, 0), c.pieces)
	if c.reply.Finish == "length" && c.formClosed() {
		c.reply.Finish = "stop"
	}
	if c.forcedTools != nil {
		if err := c.finishForcedTool(); err != nil {
			return err
		}
	}
	switch {
	case c.reply.Finish != "stop":
	case len(c.reply.ToolCalls) > 0:
		c.reply.Finish = "tool_calls"
	case c.order.ToolChoice == ToolRequired:
		return c.brokeDown(noToolCall)
	}
	return nil
}

// add takes the next piece. An empty one is no sign of life: a server could send those for ever.
func (c *collector) add(piece Delta) error {
	if piece.Content == "" && piece.Thinking == "" && len(piece.ToolCalls)+len(piece.Tokens) == 0 {
		return nil
	}
	if err := c.completeCalls(&piece); err != nil {
		return err
	}
	for i, t := range piece.Tokens {
		piece.Tokens[i].Top = t.Top[:min(len(t.Top), c.order.TopLogprobs)]
	}
	c.watchRuns(piece.Content + piece.Thinking)
	stopped := false
	if c.order.cfg.ignoresStop && len(c.order.Stop) > 0 {
		piece.Content, stopped = c.beforeStop(piece.Content)
	}
	c.keep(piece)
	switch {
	case stopped, c.blanks == blanksAfterForm && c.formClosed():
		c.reply.Finish = "stop"
		return errEnough
	case c.blanks < longestBlankRun:
		return c.count()
	case c.form:
		return c.brokeDown("it ran into endless whitespace before its JSON was closed")
	}
	c.reply.Finish = "length"
	return errEnough
}

// formClosed says that only blanks follow a whole JSON value.
func (c *collector) formClosed() bool {
	return c.form && c.blanks > 0 && gjson.Valid(c.content.String())
}

// progress notes a token that cannot be passed on yet, such as part of a tool call.
func (c *collector) progress() error {
	c.pass(nil)
	return c.count()
}

// count enforces the cap on a server that ignores it. No piece is less than a token.
func (c *collector) count() error {
	if c.pieces++; c.pieces-spareTokens > c.order.MaxTokens && c.reply.Finish == "" {
		c.reply.Finish = "length"
		return errEnough
	}
	return nil
}

func (c *collector) keep(piece Delta) {
	c.content.WriteString(piece.Content)
	c.thinking.WriteString(piece.Thinking)
	c.reply.ToolCalls = append(c.reply.ToolCalls, piece.ToolCalls...)
	c.reply.Tokens = append(c.reply.Tokens, piece.Tokens...)
	if c.forcedTools != nil {
		piece.Content = ""
	}
	if piece.Content == "" && piece.Thinking == "" && len(piece.ToolCalls)+len(piece.Tokens) == 0 {
		c.pass(nil)
		return
	}
	piece.Model = c.order.model.name
	c.piece = piece
	c.pass(&c.piece)
}

func (c *collector) completeCalls(piece *Delta) error {
	if c.order.OneToolCall {
		piece.ToolCalls = piece.ToolCalls[:min(len(piece.ToolCalls), 1-len(c.reply.ToolCalls))]
	}
	for i := range piece.ToolCalls {
		if err := piece.ToolCalls[i].complete(newCallID()); err != nil {
			return c.brokeDown(err.Error())
		}
	}
	return nil
}

func (c *collector) finishForcedTool() error {
	call, ok := forcedCall(c.reply, c.forcedTools)
	c.reply.Content = ""
	if !ok && c.reply.Finish == "length" {
		return nil
	}
	if !ok {
		return c.brokeDown(noToolCall)
	}
	piece := Delta{ToolCalls: []ToolCall{call}}
	if err := c.completeCalls(&piece); err != nil {
		return err
	}
	c.keep(piece)
	return nil
}

func (c *collector) watchRuns(text string) {
	if text == "" {
		return
	}
	if text = strings.TrimSpace(text); text == "" {
		c.blanks++
	} else {
		c.blanks = 0
	}
	if text != c.last {
		c.last, c.repeats = text, 0
	}
	c.repeats++
}

func (c *collector) repeating() bool { return c.repeats >= repeatsToBlame }

func (c *collector) brokeDown(how string) error {
	return &fault{outcome: OutcomeBadOutput, is: ErrBadOutput, text: fmt.Sprintf("%s on %s: %s", c.order.model.name, c.order.cfg.Name, how)}
}

// beforeStop returns the text that is surely before any stop sequence, and whether one has come.
func (c *collector) beforeStop(more string) (text string, stopped bool) {
	text = c.held + more
	end := len(text)
	for _, stop := range c.order.Stop {
		if i := strings.Index(text, stop); i >= 0 {
			end, stopped = min(end, i), true
		}
	}
	if stopped {
		c.held = ""
		return text[:end], true
	}
	for _, stop := range c.order.Stop {
		for i := max(0, len(text)-len(stop)+1); i < end; i++ {
			if strings.HasPrefix(stop, text[i:]) {
				end = i
			}
		}
	}
	c.held = text[end:]
	return text[:end], false
}
