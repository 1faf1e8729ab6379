package s3

import (
	"slices"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/composed"
)

type corsParameters struct {
	Rules []corsRule `json:"corsRule"`
}

type corsRule struct {
	ID            string   `json:"id"`
	Origins       []string `json:"allowedOrigins"`
	Methods       []string `json:"allowedMethods"`
	Headers       []string `json:"allowedHeaders,omitempty"`
	ExposeHeaders []string `json:"exposeHeaders,omitempty"`
	MaxAgeSeconds int32    `json:"maxAgeSeconds"`
}

func planCORS(b *bucket) *desired {
	if len(b.options.CORS) == 0 {
		return nil
	}
	sorted := func(values []string) []string { return slices.Sorted(slices.Values(values)) }
	rules := make([]corsRule, len(b.options.CORS))
	for i, r := range b.options.CORS {
		rules[i] = corsRule{
			Origins:       sorted(r.Origins),
			Methods:       sorted(r.Methods),
			Headers:       sorted(r.Headers),
			ExposeHeaders: sorted(r.ExposeHeaders),
			MaxAgeSeconds: r.MaxAgeSeconds,
		}
		rules[i].ID = contentID("order", rules[i])
	}
	id := func(r corsRule) string { return r.ID }
	confirms := func(got corsParameters) bool { return sameIDs(idsOf(got.Rules, id), idsOf(rules, id)) }
	d := want(corsParameters{Rules: rules}, confirms)
	d.notInBucket = len(b.state().CORSRules) == 0
	return d
}

func replacesCORS(_ *bucket, state *composed.BucketState) string {
	if len(state.CORSRules) == 0 {
		return ""
	}
	return "the CORS rules"
}
