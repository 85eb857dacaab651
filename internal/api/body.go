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
	"github.com/tidwall/gjson"
	"golang.org/x/sync/semaphore"
)

const (
	bodyTimeout = 2 * time.Minute
	jsonType    = "application/json"

	// A body takes several times its size until it is stored, so large ones take turns. One slow
	// sender of the largest leaves room for others.
	largeBody   = 256 << 10
	largeAtOnce = MaxBody * 3 / 2
)

// A rawBody is a request's body, read here rather than by huma. Its decoder would refuse numbers
// beyond a float, replace invalid UTF-8 in silence, and answer a broken upload with a 500.
type rawBody struct {
	request huma.Context
	held    func() // gives back the room of a large one
}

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
// A caller whose limit admits a large body must release it.
func (s *server) decode(body *rawBody, limit int64, into any) error {
	data, err := body.read(limit, s.large)
	if err != nil {
		return err
	}
	fields, err := fieldsOf(data)
	if err != nil {
		return err
	}
	schemas, schema := s.api.OpenAPI().Components.Schemas, body.request.Operation().RequestBody.Content[jsonType].Schema
	values := map[string]any{}
	for name, raw := range fields {
		if !utf8.Valid(raw) {
			return refuse(http.StatusUnprocessableEntity, "body."+name, "it is not UTF-8; send text as UTF-8, and anything else as a document's base64 data")
		}
		var value any
		// A field that takes anything, such as meta, is not built up only to pass.
		if wanted := schemas.SchemaFromRef(schema.Ref).Properties[name]; wanted == nil || wanted.Type != "" || wanted.Ref != "" {
			_ = json.Unmarshal(raw, &value) // a number too large for a float comes out as nil, and is kept in raw
		}
		values[name] = value
	}
	path, faults := huma.NewPathBuffer(nil, 0), &huma.ValidateResult{}
	path.Push("body")
	huma.Validate(schemas, schema, path, huma.ModeWriteToServer, values, faults)
	if len(faults.Errors) > 0 {
		return huma.Error422UnprocessableEntity(validationFailed, faults.Errors...)
	}
	if json.Unmarshal(data, into) != nil {
		return blame(fields, into)
	}
	return nil
}

// read takes a large body only once there is room for it. Until then its sender waits.
func (b *rawBody) read(limit int64, room *semaphore.Weighted) ([]byte, error) {
	size := limit
	if _, err := fmt.Sscan(b.request.Header("Content-Length"), &size); err == nil && size > limit {
		return nil, overLimit(limit)
	}
	var data bytes.Buffer
	err := b.readUpTo(min(limit, largeBody)+1, &data)
	if err == nil && data.Len() > largeBody {
		if err := room.Acquire(b.request.Context(), size); err != nil {
			return nil, err
		}
		b.held = func() { room.Release(size) }
		data.Grow(max(int(size)-data.Len(), 0) + bytes.MinRead)
		err = b.readUpTo(limit+1, &data)
	}
	if _, over := errors.AsType[*http.MaxBytesError](err); over || int64(data.Len()) > limit {
		return nil, overLimit(limit)
	}
	if err != nil {
		return nil, refuse(http.StatusBadRequest, "body", "it did not arrive whole: "+err.Error())
	}
	return bytes.TrimPrefix(data.Bytes(), []byte("\ufeff")), nil
}

func (b *rawBody) readUpTo(size int64, into *bytes.Buffer) error {
	_ = b.request.SetReadDeadline(time.Now().Add(bodyTimeout)) // not every connection has deadlines
	_, err := into.ReadFrom(io.LimitReader(b.request.BodyReader(), size-int64(into.Len())))
	if err == nil {
		_ = b.request.SetReadDeadline(time.Time{})
	}
	return err
}

// release gives back the room that the body took, if it still has any.
func (b *rawBody) release() {
	if b.held != nil {
		b.held()
		b.held = nil
	}
}

func overLimit(limit int64) error {
	return refuse(http.StatusRequestEntityTooLarge, "body", fmt.Sprintf("it is larger than the limit of %d bytes", limit))
}

// fieldsOf returns an object's fields as parts of data. It refuses one that is there twice, in any
// case, since decoding would drop one.
func fieldsOf(data []byte) (fields map[string]json.RawMessage, err error) {
	object := gjson.ParseBytes(data)
	if !json.Valid(data) || !object.IsObject() {
		return nil, refuse(http.StatusBadRequest, "body", malformed(data))
	}
	fields = map[string]json.RawMessage{}
	seen := map[string]bool{}
	for key, value := range object.ForEach {
		name := strings.ToLower(key.Str)
		if seen[name] {
			return nil, refuse(http.StatusUnprocessableEntity, "body."+name, "it is given twice")
		}
		seen[name], fields[strings.Clone(key.Str)] = true, data[value.Index:value.Index+len(value.Raw)]
	}
	return fields, nil
}

func malformed(data []byte) string {
	err := json.Unmarshal(data, new(struct{}))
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
