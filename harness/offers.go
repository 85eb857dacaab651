package harness

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"

	"tandem/internal/jsonobj"
	"tandem/internal/lazy"
	"tandem/internal/schema"
	"tandem/skills"
)

const (
	maxOffers                = 256
	maxOfferDescriptionBytes = 4 << 10
	maxOfferSchemaBytes      = 32 << 10
	maxOffersBytes           = 1 << 20 // of all descriptions and schemas
)

const longestOfferName = 128 // as a bound in the pattern it would cost megabytes

// offerName is wider than the name of a registered skill, to take what other systems call their tools.
var offerName = lazy.Regexp(`^[\p{L}\p{N}_][\p{L}\p{N}_.:/-]*$`)

func (t Task) validateOffers() error {
	switch {
	case len(t.Skills) > maxOffers:
		return invalid("skills", "there are %d and the limit is %d; send only those that the task may need", len(t.Skills), maxOffers)
	case t.Mode == Direct:
		return invalid("skills", "mode direct uses no skills; leave out one of the two")
	case t.hasWorld() || t.needsLoop():
		return invalid("skills", "the call is returned, not run, so it cannot go with a world, a root or the agent's modes; leave out one of the two")
	case t.hasSchema():
		return invalid("skills", "the value is the call, so it cannot also fit the task's schema; leave out one of the two")
	}
	var names []string
	size := 0
	for i, o := range t.Skills {
		if size += len(o.Description) + len(o.Schema); size > maxOffersBytes {
			return invalid("skills", "together they pass the limit of %d bytes; send only those that the task may need", maxOffersBytes)
		}
		if utf8.RuneCountInString(o.Name) > longestOfferName || !offerName().MatchString(o.Name) {
			return invalid("skills", "number %d needs a name of up to 128 letters, digits and _ . : / -, and has %.40q", i+1, o.Name)
		}
		if slices.Contains(names, o.Name) {
			return invalid("skills", "two are named %q; rename one", o.Name)
		}
		if err := o.validate(); err != nil {
			return err
		}
		names = append(names, o.Name)
	}
	if t.Skill != "" && !slices.Contains(names, t.Skill) {
		return invalid("skill", "%q is not among the task's own skills, which are: %s", t.Skill, strings.Join(names, ", "))
	}
	return nil
}

func (o Offer) validate() error {
	switch {
	case strings.EqualFold(o.Name, "none"):
		return invalid("skills", "the router uses the name %q when no skill fits; choose another", o.Name)
	case strings.TrimSpace(o.Description) == "":
		return invalid("skills", "%s needs a description, which is what the task is routed by", o.Name)
	case len(o.Description) > maxOfferDescriptionBytes:
		return invalid("skills", "the description of %s has %d bytes and the limit is %d; shorten it", o.Name, len(o.Description), maxOfferDescriptionBytes)
	case len(o.Schema) > maxOfferSchemaBytes:
		return invalid("skills", "the schema of %s has %d bytes and the limit is %d; shorten it", o.Name, len(o.Schema), maxOfferSchemaBytes)
	}
	form := o.skill().Schema
	if _, err := schema.Compile(form); err != nil {
		return invalid("skills", "the schema of %s: %v", o.Name, err)
	}
	root, isObject := jsonobj.Parse(form)
	if kind := root.Get("type"); !isObject || kind != nil && !bytes.Contains(kind, []byte(`"object"`)) {
		return invalid("skills", `the schema of %s must have "type": "object", with the arguments as its properties`, o.Name)
	}
	return nil
}

// skill returns the offer as a skill with no executor. With no schema it takes no arguments.
func (o Offer) skill() skills.Skill {
	if len(o.Schema) == 0 || string(o.Schema) == "null" {
		o.Schema = json.RawMessage(`{"type":"object"}`)
	}
	return skills.Skill{Name: o.Name, Description: o.Description, Schema: o.Schema, Effect: skills.Read}
}
