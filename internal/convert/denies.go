package convert

import (
	"net/netip"
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
	"example.com/platform/function-objectbucket/internal/apis/objectbucket/s3/policy"
)

// deniesEveryone returns the tests of a deny for all callers, without those that only exempt AWS's services.
func (s statement) deniesEveryone(exemptions ...string) map[test][]string {
	if s.Effect != policy.Deny || !s.isPlain() || !slices.Contains(s.principals(), everyone) {
		return nil
	}
	tests := s.tests()
	for t, values := range tests {
		if strings.TrimSuffix(t.operator, "IfExists") == "Bool" && slices.Contains(exemptions, t.key) && isFalse(values) {
			delete(tests, t)
		}
	}
	return tests
}

func isFalse(values []string) bool { return len(values) == 1 && strings.EqualFold(values[0], "false") }

// coversAllOf reports whether a statement names every action on some resources.
func (s statement) coversAllOf(resources ...string) bool {
	hasEveryAction := slices.Contains(s.Action, "s3:*") || slices.Contains(s.Action, "*")
	return hasEveryAction && !slices.ContainsFunc(resources, func(r string) bool {
		return !slices.ContainsFunc(s.Resource, func(pattern string) bool { return includes(pattern, r) })
	})
}

// transportDenied reports whether a statement is one that the platform's TLS deny covers.
func (s statement) transportDenied() (http, oldTLS bool) {
	tests := s.deniesEveryone(keyIsService)
	if len(tests) != 1 {
		return false, false
	}
	return isFalse(tests[test{"Bool", "aws:securetransport"}]),
		slices.Equal(tests[test{"NumericLessThan", "s3:tlsversion"}], []string{"1.2"})
}

// convertNetwork reports whether a statement has become the order's network.
func (b *bucket) convertNetwork(s statement) bool {
	tests := s.deniesEveryone(keyIsService, "aws:viaawsservice")
	if len(tests) == 0 || b.Spec.Network != nil || !s.coversAllOf(b.arn()+"/*") {
		return false
	}
	var network order.Network
	for t, values := range tests {
		// A negated test also holds if its key is absent.
		switch t.operator = strings.TrimSuffix(t.operator, "IfExists"); {
		case t == test{"StringNotEquals", "aws:sourcevpce"} && network.VPCEndpoints == nil:
			network.VPCEndpoints = set(values...)
		case t == test{"NotIpAddress", "aws:sourceip"} && network.CIDRs == nil:
			for _, v := range values {
				include(&network.CIDRs, asRange(v))
			}
		default:
			return false
		}
	}
	if b.try(func(d *draft) { d.Spec.Network = &network }) != "" {
		return false
	}
	b.add(widens, "network replaces %s. It exempts AWS's services, also when they act for a caller, and the platform's replication role.", s.name)
	if s.coversAllOf(b.arn()) {
		b.add(widens, "Unlike %s, network does not limit actions on the bucket, such as s3:ListBucket.", s.name)
	}
	return true
}

func asRange(cidr string) string {
	if address, err := netip.ParseAddr(cidr); err == nil {
		return netip.PrefixFrom(address, address.BitLen()).String()
	}
	return cidr
}
