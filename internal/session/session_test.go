package session_test

import (
	"fmt"
	"strings"
	"testing"

	"tandem/internal/session"
)

func shown(h session.History) (all string) {
	for _, turn := range h.Turns {
		all += turn.Content + "\n"
	}
	return all
}

func TestAShortConversationIsGivenWhole(t *testing.T) {
	h := session.Choose(t.Context(), []session.Exchange{{Said: "one", Reply: "1"}, {Said: "two", Reply: "2"}}, "three", nil)
	if shown(h) != "one\n1\ntwo\n2\n" || h.Turns[1].Role != "assistant" || len(h.Notices) != 0 {
		t.Errorf("got %+v", h)
	}
}

func TestAnOldExchangeIsRetrieved(t *testing.T) {
	earlier := []session.Exchange{{Said: "The gate code is 7731.", Reply: "Noted."}}
	for i := range 40 {
		earlier = append(earlier, session.Exchange{Said: fmt.Sprint("small talk ", i), Reply: "Indeed."})
	}
	h := session.Choose(t.Context(), earlier, "What is the code of the gate?", nil)
	if text := shown(h); !strings.HasPrefix(text, "The gate code is 7731.\nNoted.\nsmall talk 34\n") || !strings.Contains(text, "talk 39") {
		t.Errorf("got %s", text)
	}
	if len(h.Notices) != 1 || !strings.Contains(h.Notices[0], "41 earlier tasks") {
		t.Errorf("the notices are %q", h.Notices)
	}
}

func TestALongExchangeKeepsWhatBearsOnTheTask(t *testing.T) {
	for _, filler := range []string{"Nothing to see here. ", "今日は晴れです。", "😀"} {
		padding := strings.Repeat(filler, 500)
		long := session.Exchange{Said: padding + "\nThe gate code is 7731.\n" + padding, Reply: padding}
		h := session.Choose(t.Context(), []session.Exchange{long, long, long, long, long}, "gate code?", nil)
		if text := shown(h); !strings.Contains(text, "7731") || !strings.Contains(text, "[…]") || len(text) > 4100 {
			t.Errorf("got %d bytes: %s", len(text), text)
		}
		if !strings.Contains(fmt.Sprint(h.Notices), "clipped") {
			t.Errorf("the notices are %q", h.Notices)
		}
	}
}
