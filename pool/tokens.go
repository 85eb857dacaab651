package pool

import (
	"hash/maphash"
	"unicode/utf8"
)

const (
	messageTokens = 5   // that a chat template adds to each turn
	imageTokens   = 768 // a common size; models differ widely
)

// A prefix stands for everything in a prompt before its last message.
type prefix struct {
	hash   uint64
	tokens int
}

// measure estimates the size of a request's prompt, and finds its prefix.
func measure(r *Request) (tokens int, p prefix) {
	var h maphash.Hash
	h.SetSeed(hashSeed)
	for _, tool := range r.Tools {
		tokens += messageTokens + countTokens(tool.Name) + countTokens(tool.Description) + countTokens(string(tool.Parameters))
		h.WriteString(tool.Name)
	}
	for i, m := range r.Messages {
		if i < len(r.Messages)-1 {
			h.WriteString(m.Role)
			h.WriteString(m.Content)
		} else if tokens > 0 {
			p = prefix{h.Sum64(), tokens}
		}
		tokens += messageTokens + countTokens(m.Content) + imageTokens*len(m.Images)
		for _, call := range m.ToolCalls {
			tokens += messageTokens + countTokens(call.Name) + countTokens(string(call.Arguments))
		}
	}
	return tokens + countTokens(r.Prompt) + countTokens(r.Suffix), p
}

// countTokens estimates without a vocabulary, and errs high for prose. Letters pack about five to
// a token, a repeated mark eight, and a digit, a mark or a character outside ASCII is one by itself.
func countTokens(text string) int {
	tokens, run := 0, 0
	var last rune
	for _, r := range text {
		if 'a' <= r|0x20 && r|0x20 <= 'z' {
			r = 'a'
		}
		if r != last {
			last, run = r, 0
		}
		switch {
		case r >= utf8.RuneSelf, '0' <= r && r <= '9':
			tokens++
		case r == 'a' && run%5 == 0, r == ' ' && run%8 == 1, r != 'a' && r != ' ' && run%8 == 0:
			tokens++
		}
		run++
	}
	return tokens
}
