package modelname_test

import (
	"strings"
	"testing"

	"tandem/internal/modelname"
)

func TestOnlyCopiesOfOneModelAreAlike(t *testing.T) {
	models := []string{
		`qwen3:1.7b qwen3:1.7b-q8_0 unsloth/Qwen3-1.7B-GGUF:Q4_0 bartowski/Qwen_Qwen3-1.7B-GGUF C:\models\Qwen3-1.7B-Q4_K_M.gguf`,
		"qwen3:0.6b hf.co/ggml-org/Qwen3-0.6B-GGUF:latest",
		"qwen3:4b-instruct Qwen3-4B ai-hub-models/Qwen3-4B-Instruct-2507 qualcomm/qwen3_4b_instruct_2507:W4A16",
		"llama3.2:3b bartowski/Llama-3.2-3B-Instruct-GGUF:Q4_0 llama_v3_2_3b_instruct qualcomm/Llama-v3.2-3B-Chat",
		"llama3.1:8b Meta-Llama-3.1-8B-Instruct-IQ4_XS.gguf",
		"gemma3:1b-it-qat google/gemma-3-1b-it-qat-q4_0-gguf",
		"small SMALL:latest", "llama3.2:1b", "smollm2:1.7b", "smollm2:360m", "qwen2.5:1.5b", "qwen2.5-coder:1.5b",
		"model_a", "model_b", "chat", "instruct", "gpt-4o", "gpt-4o-mini",
	}
	for i, these := range models {
		for j, those := range models {
			for a := range strings.FieldsSeq(these) {
				for b := range strings.FieldsSeq(those) {
					if got := modelname.Same(modelname.Model{Name: a}, modelname.Model{Name: b}); got != (i == j) {
						t.Errorf("Same(%s, %s) = %v", a, b, got)
					}
				}
			}
		}
	}
}

func TestANameWithNoSizeNeedsADigestToDiffer(t *testing.T) {
	untagged := modelname.Model{Name: "llama3.2", Digest: "aa"}
	for other, want := range map[modelname.Model]bool{
		{Name: "bartowski/Llama-3.2-3B-Instruct-GGUF:Q4_0"}: true,
		{Name: "llama3.2:1b", Digest: "bb"}:                 false,
		{Name: "renamed", Digest: "aa"}:                     true,
		{Name: "llama3.1:8b"}:                               false,
	} {
		if modelname.Same(untagged, other) != want || modelname.Same(other, untagged) != want {
			t.Errorf("%v: want %v", other, want)
		}
	}
}

func TestGenieXAnswersToSeveralNames(t *testing.T) {
	for name, want := range map[string]bool{
		"qualcomm/Qwen3-4B": true, "Qwen3-4B": true, "ai-hub-models/Qwen3-4B:w4a16": true,
		"qualcomm/Qwen3-4B:W4": false, "unsloth/Qwen3-4B": false, "Qwen3": false,
	} {
		if got := modelname.ServedByGenieX("qualcomm/Qwen3-4B:W4A16", name); got != want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
