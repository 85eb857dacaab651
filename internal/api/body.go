package api

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/danielgtaylor/huma/v2"
)

const (
	bodyTimeout = 2 * time.Minute
	jsonType    = "application/json"
)

// A rawBody is a request's body, read here rather than by huma. Its decoder would refuse numbers
// beyond a float, replace invalid UTF-8 in silence, and answer a broken upload with a 500.
type rawBody struct{ request huma.Context }

func (b *rawBody) Resolve(ctx huma.Context) []error {
	b.request = ctx
	return nil
}

// routeWithBody registers a POST or PUT route, and only then documents its body, or huma would read that.
func routeWithBody[Body, In, Out any](s *server, op huma.Operation, handle func(context.Context, *In) (*Out, error)) {
	route(s, op, handle)
	path := s.api.OpenAPI().Paths[op.Path]
	registered := path.Post
	if op.Method == http.MethodPut {
		registered = path.Put
	}
	registered.RequestBody = s.requestBody(reflect.TypeFor[Body]())
}

func (s *server) requestBody(t reflect.Type) *huma.RequestBody {
	return &huma.RequestBody{Required: true, Content: s.content(jsonType, t)}
}

func (s *server) content(kind string, t reflect.Type) map[string]*huma.MediaType {
	return map[string]*huma.MediaType{kind: {Schema: s.schemaOf(t)}}
}

func (s *server) schemaOf(t reflect.Type) *huma.Schema {
	return s.api.OpenAPI().Components.Schemas.Schema(t, true, "")
}

// decode reads a JSON body of at most limit bytes, checked against its documented schema.
func (s *server) decode(body rawBody, limit int64, into any) error {
	data, err := body.read(limit)
	if err != nil {
		return err
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(data, &fields); err != nil || fields == nil {
		return refuse(http.StatusBadRequest, "body", malformed(data, err))
	}
	if name := repeatedField(data); name != "" {
		return refuse(http.StatusUnprocessableEntity, "body."+name, "it is given twice")
	}
	values := map[string]any{}
	for name, raw := range fields {
		if !utf8.Valid(raw) {
			return refuse(http.StatusUnprocessableEntity, "body."+name, "it is not UTF-8; send text as UTF-8, and anything else as a document's base64 data")
		}
		var value any
		_ = json.Unmarshal(raw, &value) // a number too large for a float comes out as nil, and is kept in raw
		values[name] = value
	}
	path, faults := huma.NewPathBuffer(nil, 0), &huma.ValidateResult{}
	path.Push("body")
	schema := body.request.Operation().RequestBody.Content[jsonType].Schema
	huma.Validate(s.api.OpenAPI().Components.Schemas, schema, path, huma.ModeWriteToServer, values, faults)
	if len(faults.Errors) > 0 {
		return huma.Error422UnprocessableEntity(validationFailed, faults.Errors...)
	}
	if json.Unmarshal(data, into) != nil {
		return blame(fields, into)
	}
	return nil
}

func (b rawBody) read(limit int64) ([]byte, error) {
	tooLarge := func() error {
		return refuse(http.StatusRequestEntityTooLarge, "body", fmt.Sprintf("it is larger than the limit of %d bytes", limit))
	}
	var stated int64
	if _, err := fmt.Sscan(b.request.Header("Content-Length"), &stated); err == nil && stated > limit {
		return nil, tooLarge()
	}
	_ = b.request.SetReadDeadline(time.Now().Add(bodyTimeout)) // not every connection has deadlines
	data, err := io.ReadAll(io.LimitReader(b.request.BodyReader(), limit+1))
	if _, over := errors.AsType[*http.MaxBytesError](err); over || int64(len(data)) > limit {
		return nil, tooLarge()
	}
	if err != nil {
		return nil, refuse(http.StatusBadRequest, "body", "it did not arrive whole: "+err.Error())
	}
	_ = b.request.SetReadDeadline(time.Time{})
	return bytes.TrimPrefix(data, []byte("\ufeff")), nil
}

// repeatedField returns a field that a valid object has twice, in any case, since decoding would drop one.
func repeatedField(object []byte) string {
	decoder, seen := json.NewDecoder(bytes.NewReader(object)), map[string]bool{}
	for _, err := decoder.Token(); err == nil && decoder.More(); err = decoder.Decode(new(json.RawMessage)) {
		key, _ := decoder.Token()
		name := strings.ToLower(fmt.Sprint(key))
		if seen[name] {
			return name
		}
		seen[name] = true
	}
	return ""
}

func malformed(data []byte, err error) string {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok && len(data) > 0 {
		return fmt.Sprintf("it is not valid JSON at byte %d: %v", syntax.Offset, err)
	}
	return "it must be a JSON object"
}

// blame finds the field that fits the schema and still cannot be decoded, such as bad base64.
func blame(fields map[string]json.RawMessage, into any) error {
	for name, raw := range fields {
		alone, _ := json.Marshal(map[string]json.RawMessage{name: raw}) // it was JSON when it came
		if err := json.Unmarshal(alone, into); err != nil {
			return refuse(http.StatusUnprocessableEntity, "body."+name, fmt.Sprintf("%.200s", err))
		}
	}
	return refuse(http.StatusUnprocessableEntity, "body", "it cannot be decoded")
}
