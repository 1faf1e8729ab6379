package convert

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"sigs.k8s.io/yaml"

	"example.com/platform/function-objectbucket/input/v1beta1"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/xr"
)

const (
	settingsName = "objectbucket"
	lineWidth    = 110
)

type metadata struct {
	Name            string `json:"name"`
	Namespace       string `json:"namespace,omitempty"`
	UID             string `json:"uid,omitempty"`
	ResourceVersion string `json:"resourceVersion,omitempty"`
}

type orderObject struct {
	xr.Type

	Metadata metadata   `json:"metadata"`
	Spec     order.Spec `json:"spec"`
}

type environmentConfig struct {
	xr.Type

	Metadata metadata `json:"metadata"`
	Data     struct {
		Tenants []v1beta1.Tenant `json:"tenants"`
	} `json:"data"`
}

func (o Options) order(name string, spec order.Spec) orderObject {
	return orderObject{
		xr.Type{APIVersion: o.Group + "/v1alpha1", Kind: order.Kind}, metadata{Name: name, Namespace: o.Namespace}, spec,
	}
}

func (o Options) environmentConfig(rules v1beta1.Rules) environmentConfig {
	// Applying this would replace the platform's settings. With a stale version, the API server refuses that.
	config := environmentConfig{
		Type: xr.EnvironmentConfigType, Metadata: metadata{Name: settingsName, ResourceVersion: "1"},
	}
	config.Data.Tenants = []v1beta1.Tenant{{Namespaces: []string{o.Namespace}, Rules: rules}}
	return config
}

// WriteTo writes one YAML stream, with the list in its comments.
func (r *Result) WriteTo(w io.Writer) (int64, error) {
	var out stream
	out.comment("", fmt.Sprintf("Converted from Terraform. Orders: %d. Left over: %d.", len(r.buckets), r.LeftOver()))
	out.comment("", "An order only observes its bucket until you set takeOver. The list above each order says what changes then. "+
		"It knows only this state. The platform's own tags, kmsKeys and accessLogBuckets apply too.")
	out.list(&r.others)
	if len(r.buckets) > 0 && !r.OrdersOnly {
		out.text.WriteString("---\n")
		out.comment("", "The settings that the orders need. Do not apply them: merge them into the platform's. "+
			"They reach every order in the namespace. Only the first matching tenant counts, and its lists and maps replace those at the top. "+
			"So keep the entries that the namespace has now. The resourceVersion stops a kubectl apply.")
		out.object(r.environmentConfig(r.settings()))
	}
	for _, b := range r.buckets {
		out.text.WriteString("---\n")
		out.comment("", "The bucket "+b.from.Name)
		out.list(&b.list)
		out.removal(b)
		out.object(b.order(b.name, b.Spec))
	}
	if out.err != nil {
		return 0, out.err
	}
	return out.text.WriteTo(w)
}

type stream struct {
	text bytes.Buffer
	err  error
}

func (s *stream) object(o any) {
	text, err := yaml.Marshal(o)
	s.text.Write(text)
	s.err = errors.Join(s.err, err)
}

func (s *stream) list(l *list) {
	for h, entries := range l.entries {
		if len(entries) > 0 {
			s.text.WriteString("#\n# " + titles[h] + ":\n")
		}
		for _, entry := range entries {
			s.comment("- ", entry)
		}
	}
}

// A removed block cannot name one instance of count or for_each, and state rm can.
func (s *stream) removal(b *bucket) {
	s.text.WriteString("#\n")
	s.comment("", "Before you set takeOver, make Terraform forget these resources. Delete their code only after that.")
	s.text.WriteString("#   terraform state rm")
	for _, r := range b.from.Resources {
		s.text.WriteString(" \\\n#     '" + strings.ReplaceAll(printable(r.Address), "'", `'\''`) + "'")
	}
	s.text.WriteString("\n")
}

// comment writes wrapped text. A command at its end stays on one line, so that it can be copied.
func (s *stream) comment(bullet, text string) {
	text, command, hasCommand := strings.Cut(printable(text), " aws s3api ")
	indent := "# " + strings.Repeat(" ", len(bullet))
	line := "# " + bullet
	for i, word := range strings.Split(text, " ") {
		switch {
		case i == 0:
			line += word
		case len(line)+1+len(word) > lineWidth:
			s.text.WriteString(line + "\n")
			line = indent + word
		default:
			line += " " + word
		}
	}
	s.text.WriteString(line + "\n")
	if hasCommand {
		s.text.WriteString(indent + "  aws s3api " + command + "\n")
	}
}

// printable keeps a state's text from ending a comment, or from steering a terminal.
func printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsPrint(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}
