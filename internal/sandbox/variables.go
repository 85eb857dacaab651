package sandbox

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"
)

var stringOrNumber = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*`)

// encodeVariables writes the variables for JSON.parse, which would round long numbers. A whole one
// becomes a string that starts with the marker, and any other is a doubt.
func encodeVariables(variables map[string]json.RawMessage) (input, marker string, doubts []string, err error) {
	encoded, err := json.Marshal(variables)
	if err != nil {
		return "", "", nil, fmt.Errorf("encode the variables: %w", err)
	}
	marker = rand.Text()
	input = stringOrNumber.ReplaceAllStringFunc(string(encoded), func(token string) string {
		if token[0] == '"' {
			return token
		}
		float, _ := strconv.ParseFloat(token, 64)
		switch {
		case (float >= 1<<53 || float <= -1<<53) && !strings.ContainsAny(token, ".eE"):
			return `"` + marker + token + `"`
		case !survives(token, float):
			doubts = []string{"it was given a number with more digits than JavaScript keeps"}
		}
		return token
	})
	return input, marker, doubts, nil
}

// survives reports whether a float prints as the number that it was read from.
func survives(written string, float float64) bool {
	if _, exponent, _ := strings.Cut(strings.ToLower(written), "e"); len(exponent) > 4 {
		return false // out of range, and costly as a fraction
	}
	before, ok := new(big.Rat).SetString(written)
	after, finite := new(big.Rat).SetString(strconv.FormatFloat(float, 'g', -1, 64))
	return ok && finite && before.Cmp(after) == 0
}
