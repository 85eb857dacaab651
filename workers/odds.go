package workers

import (
	"encoding/json"
	"math"
	"strings"

	"tandem/pool"
)

// odds multiplies the probabilities of the tokens that make up each top-level value of a JSON object.
func odds(tokens []pool.Token) map[string]float64 {
	var text strings.Builder
	for _, token := range tokens {
		text.WriteString(token.Text)
	}
	decoder := json.NewDecoder(strings.NewReader(text.String()))
	if open, err := decoder.Token(); err != nil || open != json.Delim('{') {
		return nil
	}
	byField := map[string]float64{}
	for decoder.More() {
		key, err := decoder.Token()
		var value json.RawMessage
		if err != nil || decoder.Decode(&value) != nil {
			return nil
		}
		end := int(decoder.InputOffset())
		name, _ := key.(string)
		byField[name] = probability(tokens, end-len(value), end)
	}
	return byField
}

// probability is that of the tokens which overlap the bytes from start to end.
func probability(tokens []pool.Token, start, end int) float64 {
	sum, at := 0.0, 0
	for _, token := range tokens {
		if at < end && at+len(token.Text) > start {
			sum += token.Logprob
		}
		at += len(token.Text)
	}
	return math.Exp(sum)
}
