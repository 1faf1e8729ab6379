package tenants

import "testing"

func (s *site) twoFields(t *testing.T) {
	s.tenant(t, "shop", "").await("Available")
}
