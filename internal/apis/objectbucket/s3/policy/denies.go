package policy

import (
	"slices"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
)

const (
	keyIsService = "aws:PrincipalIsAWSService"
	keyEndpoint  = "aws:SourceVpce"
	keyAddress   = "aws:SourceIp"
)

// RequireTLS denies plain HTTP and TLS below 1.2. AWS strips both facts from
// calls between its own services, so those are exempt.
func RequireTLS(bucketARN string) Document {
	return denyWeakTransport(bucketARN, "Deny", condition{"Bool": {keyIsService: {"false"}}})
}

// RequireTLSOfUnsigned does the same for requests without a signature, which
// RequireTLS misses. Only the platform's statements can let those in.
func RequireTLSOfUnsigned(bucketARN string, reviewed Document) Document {
	if !slices.ContainsFunc(reviewed, func(s Statement) bool { return s.Effect == Allow && s.Principal == everyone }) {
		return nil
	}
	return denyWeakTransport(bucketARN, "DenyUnsigned", condition{"Null": {keyIsService: {"true"}}})
}

func denyWeakTransport(bucketARN, label string, callers condition) Document {
	resources := list{bucketARN, bucketARN + "/*"}
	return Document{
		denyAll(label+"PlainHTTP", resources, callers.with("Bool", "aws:SecureTransport", "false")),
		denyAll(label+"OldTLS", resources, callers.with("NumericLessThan", "s3:TlsVersion", "1.2")),
	}
}

func denyAll(label string, on list, c condition) Statement {
	return identified(label,
		Statement{Effect: Deny, Principal: everyone, Action: list{"s3:*"}, Resource: on, Condition: c})
}

// LimitNetwork denies every request for an object from outside a network, which may
// be nil. It covers no action on the bucket itself, because the provider needs those.
func LimitNetwork(bucketARN string, n *order.Network, replicationRole string) Document {
	if n == nil {
		return nil
	}
	// A negated test also holds if its key is absent, as the address is behind an endpoint.
	c := condition{"BoolIfExists": {keyIsService: {"false"}, "aws:ViaAWSService": {"false"}}}
	c = c.with("StringNotEquals", keyEndpoint, slices.Sorted(slices.Values(n.VPCEndpoints))...)
	c = c.with("NotIpAddress", keyAddress, slices.Sorted(slices.Values(n.CIDRs))...)
	if replicationRole != "" {
		c = c.with("ArnNotEquals", keyPrincipal, replicationRole)
	}
	return Document{denyAll("DenyOtherNetworks", list{bucketARN + "/*"}, c)}
}
