package pool

import (
	"hash/maphash"
	"sort"
	"unicode/utf8"
)

const (
	messageTokens = 5   // that a chat template adds to each turn
	imageTokens   = 768 // a common size; models differ widely
)

// An outline stands for a prompt, by a mark after its tools and after each message.
type outline []mark

// A mark has the hash and the size of everything before it.
type mark struct {
	hash   uint64
	tokens int
}

// prefix is the size of everything before the last message.
func (o outline) prefix() int {
	if len(o) < 2 {
		return 0
	}
	return o[len(o)-2].tokens
}

// reuses is how many tokens of the prefix an earlier prompt has left in the cache.
func (o outline) reuses(earlier outline) int {
	n := sort.Search(min(len(o)-1, len(earlier)), func(i int) bool { return o[i] != earlier[i] })
	if n == 0 {
		return 0
	}
	return o[n-1].tokens
}

// measure estimates the size of a request's prompt, and outlines it.
func measure(r *Request) (tokens int, o outline) {
	var h maphash.Hash
	h.SetSeed(hashSeed)
	for _, tool := range r.Tools {
		tokens += messageTokens + countTokens(tool.Name) + countTokens(tool.Description) + countTokens(string(tool.Parameters))
		h.WriteString(tool.Name)
	}
	if tokens > 0 {
		o = append(o, mark{h.Sum64(), tokens})
	}
	for _, m := range r.Messages {
		tokens += messageTokens + countTokens(m.Content) + imageTokens*len(m.Images)
		for _, call := range m.ToolCalls {
			tokens += messageTokens + countTokens(call.Name) + countTokens(string(call.Arguments))
		}
		h.WriteString(m.Role)
		h.WriteString(m.Content)
		o = append(o, mark{h.Sum64(), tokens})
	}
	return tokens + countTokens(r.Prompt) + countTokens(r.Suffix), o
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
