package gateway

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"

	"tandem/pool"
)

// This file reads the fields that both dialects share.

// given reports whether a field was sent with a value other than null.
func given(raw json.RawMessage) bool { return len(raw) > 0 && string(raw) != "null" }

// texts is a field that holds one string or a list of them.
type texts []string

func (t *texts) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*t = texts{""}
		return json.Unmarshal(data, &(*t)[0])
	}
	return json.Unmarshal(data, (*[]string)(t))
}

// stops drops the empty string, which some clients send for none.
func (t texts) stops() (stops []string) {
	for _, stop := range t {
		if stop != "" {
			stops = append(stops, stop)
		}
	}
	return stops
}

// whole is an integer field. Clients whose settings are all floats write 40 as 40.0.
type whole int

func (w *whole) UnmarshalJSON(data []byte) error {
	n, err := strconv.Atoi(string(data))
	if err != nil && given(data) {
		f, err := strconv.ParseFloat(string(data), 64)
		if err != nil || f != math.Trunc(f) || math.Abs(f) > 1<<53 {
			return &json.UnmarshalTypeError{Value: "value", Type: reflect.TypeFor[int]()}
		}
		n = int(f)
	}
	*w = whole(n)
	return nil
}

// settings are the sampling fields: at the top of an OpenAI request, and in Ollama's options.
type settings struct {
	Temperature      *float64           `json:"temperature"`
	TopP             *float64           `json:"top_p"`
	TopK             *whole             `json:"top_k"`
	MinP             *float64           `json:"min_p"`
	TypicalP         *float64           `json:"typical_p"`
	Seed             *whole             `json:"seed"`
	RepeatPenalty    *float64           `json:"repeat_penalty"`
	RepeatLastN      *whole             `json:"repeat_last_n"`
	PresencePenalty  *float64           `json:"presence_penalty"`
	FrequencyPenalty *float64           `json:"frequency_penalty"`
	LogitBias        map[string]float64 `json:"logit_bias"`
	Stop             texts              `json:"stop"`
}

func (s *settings) apply(r *pool.Request) {
	r.Stop = s.Stop.stops()
	r.Sampling = &pool.Sampling{
		Temperature: s.Temperature, TopP: s.TopP, TopK: (*int)(s.TopK), MinP: s.MinP, TypicalP: s.TypicalP,
		RepeatPenalty: s.RepeatPenalty, RepeatLastN: (*int)(s.RepeatLastN),
		PresencePenalty: s.PresencePenalty, FrequencyPenalty: s.FrequencyPenalty, LogitBias: s.LogitBias,
	}
	if s.Seed != nil && *s.Seed != -1 { // -1 asks for a random one
		r.Sampling.Seed = (*int)(s.Seed)
	}
}

func setLogprobs(r *pool.Request, wanted bool, top whole) error {
	if top < 0 || top > 20 {
		return invalid("top_logprobs", "must be between 0 and 20")
	}
	r.NeedLogprobs, r.TopLogprobs = wanted || top > 0, int(top)
	return nil
}

type toolField struct {
	Type     string    `json:"type"`
	Function pool.Tool `json:"function"`
}

func readTools(fields []toolField) (tools []pool.Tool, err error) {
	for i, field := range fields {
		tool := field.Function
		if field.Type != "" && field.Type != "function" || tool.Name == "" {
			return nil, invalid(fmt.Sprintf("tools[%d]", i), `must be {"type":"function","function":{"name":...}}`)
		}
		if !given(tool.Parameters) {
			tool.Parameters = nil
		} else if tool.Parameters[0] != '{' {
			return nil, invalid(fmt.Sprintf("tools[%d].function.parameters", i), "must be a JSON Schema object")
		}
		tools = append(tools, tool)
	}
	return tools, nil
}

type toolCallField struct {
	ID       string `json:"id"`
	Function struct {
		Name      string          `json:"name"`
		Arguments json.RawMessage `json:"arguments"`
	} `json:"function"`
}

// readToolCalls takes arguments as Ollama's object or as OpenAI's string that holds one.
func readToolCalls(fields []toolCallField) (calls []pool.ToolCall, err error) {
	for _, field := range fields {
		arguments := field.Function.Arguments
		if quoted := ""; json.Unmarshal(arguments, &quoted) == nil {
			arguments = bytes.TrimSpace([]byte(quoted))
		}
		if len(arguments) == 0 {
			arguments = json.RawMessage("{}")
		}
		if field.Function.Name == "" || arguments[0] != '{' || !json.Valid(arguments) {
			return nil, invalid("messages", "hold a tool call that lacks a name, or whose arguments are not a JSON object")
		}
		calls = append(calls, pool.ToolCall{ID: field.ID, Name: field.Function.Name, Arguments: arguments})
	}
	return calls, nil
}

func readRole(role string) (string, error) {
	switch role = strings.ToLower(role); role {
	case "system", "user", "assistant", "tool":
		return role, nil
	case "developer":
		return "system", nil
	}
	return "", invalid("messages", "hold the role %.40q: use system, developer, user, assistant or tool", role)
}

// readImage takes base64, bare or as a data URL.
func readImage(encoded string) (pool.Image, error) {
	if strings.HasPrefix(encoded, "data:") {
		_, encoded, _ = strings.Cut(encoded, ";base64,")
	}
	image, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "=\r\n"))
	if err != nil || len(image) == 0 {
		return nil, invalid("", "an image must be sent as base64 data: tandem fetches no URL")
	}
	return image, nil
}

// readThink takes a switch or an amount.
func readThink(param string, value any) (pool.Think, error) {
	switch value {
	case nil, "":
		return pool.ThinkDefault, nil
	case false, "false", "none":
		return "", nil
	case true, "true":
		return pool.ThinkOn, nil
	case "minimal", "low":
		return pool.ThinkLow, nil
	case "medium":
		return pool.ThinkMedium, nil
	case "high", "xhigh", "max":
		return pool.ThinkHigh, nil
	}
	return "", invalid(param, "must be none, low, medium or high, or true or false")
}
