package postgresdatabase

import (
	"encoding/base64"
	"net"
	"net/url"
	"strconv"

	"example.com/platform/function-objectbucket/internal/apis/postgresdatabase/backend"
	"example.com/platform/function-objectbucket/internal/pbstruct"
	"example.com/platform/function-objectbucket/internal/xr"
)

// A stricter mode needs the CA as a file, which envFrom cannot give.
const sslMode = "require"

// placeholder is what the commands show in place of what only a backend knows.
func placeholder(p *backend.Plan) backend.Connection {
	c := backend.Connection{Host: "HOST", Port: backend.Port, Password: "GENERATED"}
	if p.HasCA {
		c.CA = "CERTIFICATE"
	}
	return c
}

type secretObject struct {
	xr.Type

	Metadata   xr.Meta           `json:"metadata"`
	Data       map[string]string `json:"data,omitempty"`
	StringData map[string]string `json:"stringData,omitempty"`
}

// secret plans a Secret to connect with, once the database has been usable.
// After that it stays, because pods need it to start.
func (in *inputs) secret(key, name string, p *backend.Plan) []xr.Resource {
	c := p.Connection
	r := xr.Resource{Key: key, Observed: in.own[key], Confirmed: c != nil}
	s := secretObject{Type: xr.SecretType, Metadata: xr.Meta{Name: name}}
	switch {
	case in.order.IsFromFiles():
		s.StringData = variables(placeholder(p))
		r.Manifest = pbstruct.Encode(s)
	case c != nil:
		s.Data = encodedVariables(*c)
		r.Manifest = pbstruct.Encode(s)
	case r.Observed != nil:
		r.Manifest = r.Observed.Keep()
	default:
		return nil
	}
	return []xr.Resource{r}
}

// hasPublished reports whether this order has given its Secret to applications.
// One that it has only found proves nothing.
func (in *inputs) hasPublished() bool { return in.order.Was.SecretName != "" }

// With a Secret from before, an application could write first, and the restore would then leave the database alone.
func (in *inputs) withholdsSecret() bool { return in.awaitsRestore() && !in.hasPublished() }

func encodedVariables(c backend.Connection) map[string]string {
	all := variables(c)
	for variable, value := range all {
		all[variable] = base64.StdEncoding.EncodeToString([]byte(value))
	}
	return all
}

func variables(c backend.Connection) map[string]string {
	port := strconv.Itoa(c.Port)
	address := url.URL{
		Scheme: "postgresql", User: url.UserPassword(backend.UserName, c.Password), Host: net.JoinHostPort(c.Host, port),
		Path: backend.DatabaseName, RawQuery: "sslmode=" + sslMode,
	}
	all := map[string]string{
		"PGHOST": c.Host, "PGPORT": port, "PGDATABASE": backend.DatabaseName, "PGUSER": backend.UserName,
		"PGPASSWORD": c.Password, "PGSSLMODE": sslMode, "DATABASE_URL": address.String(),
	}
	if c.CA != "" {
		all["DATABASE_CA"] = c.CA
	}
	return all
}
