package order

import (
	"net/netip"
	"regexp"
	"slices"

	"example.com/platform/function-objectbucket/internal/fault"
)

const (
	maxEndpoints = 20
	maxCIDRs     = 50
	// A wider range would hardly be a limit.
	widestIPv4, widestIPv6 = 8, 16
)

var (
	endpointPattern = regexp.MustCompile(`^vpce-([0-9a-f]{8}|[0-9a-f]{17})$`)

	publicIPv6  = netip.MustParsePrefix("2000::/3")
	privateIPv4 = []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"), netip.MustParsePrefix("10.0.0.0/8"), netip.MustParsePrefix("100.64.0.0/10"),
		netip.MustParsePrefix("127.0.0.0/8"), netip.MustParsePrefix("169.254.0.0/16"), netip.MustParsePrefix("172.16.0.0/12"),
		netip.MustParsePrefix("192.168.0.0/16"),
	}
)

func (s *Spec) checkNetwork(faults *fault.List) {
	n := s.Network
	if n == nil {
		return
	}
	if s.ForceDestroy {
		faults.Addf("spec.forceDestroy", "true cannot be used with network, because the provider could not delete the objects: remove one of the two")
	}
	if len(n.VPCEndpoints)+len(n.CIDRs) == 0 && !faults.Has("spec.network") {
		faults.Addf("spec.network", "would let nobody in: list vpcEndpoints or cidrs, or remove it")
	}
	faults.CheckSet("spec.network.vpcEndpoints", n.VPCEndpoints, maxEndpoints, endpointPattern.MatchString, "write an endpoint's ID, such as vpce-0a1b2c3d4e5f67890")
	faults.CheckSet("spec.network.cidrs", n.CIDRs, maxCIDRs, isRange, "write a range such as 203.0.113.0/24, or 203.0.113.7/32 for one address. The widest is /8, or /16 for IPv6")
	for i, cidr := range n.CIDRs {
		if r, err := netip.ParsePrefix(cidr); err == nil && isPrivate(r.Addr()) {
			faults.Addf(fault.Index("spec.network.cidrs", i), "%s is a private range, and S3 sees only public addresses: list the VPC's endpoint in vpcEndpoints", fault.Quote(cidr))
		}
	}
}

func isRange(cidr string) bool {
	r, err := netip.ParsePrefix(cidr)
	if r.Addr().Is4() {
		return err == nil && r.Bits() >= widestIPv4
	}
	return err == nil && r.Bits() >= widestIPv6
}

func isPrivate(address netip.Addr) bool {
	if address.Is6() {
		return !publicIPv6.Contains(address)
	}
	return slices.ContainsFunc(privateIPv4, func(r netip.Prefix) bool { return r.Contains(address) })
}
