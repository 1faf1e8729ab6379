package convert

import (
	"slices"
	"strings"

	"example.com/platform/function-objectbucket/internal/apis/objectbucket/order"
)

func (b *bucket) convertCORS() {
	var refused []string
	for _, r := range b.from.CORS {
		rule := order.CORSRule{
			Origins: set(r.Origins...), Methods: set(r.Methods...), Headers: set(r.Headers...),
			ExposeHeaders: set(r.ExposeHeaders...), MaxAgeSeconds: r.MaxAgeSeconds,
		}
		if problem := b.try(func(d *draft) { d.Spec.CORS = append(d.Spec.CORS, rule) }); problem != "" {
			refused = append(refused, strings.Join(rule.Origins, ", ")+" ("+problem+")")
		}
	}
	for _, rule := range refused {
		// An order without cors leaves the bucket's rules alone.
		if len(b.Spec.CORS) == 0 {
			b.add(stays, "The CORS rule stays for %s.", rule)
		} else {
			b.add(ends, "The CORS rule ends for %s.", rule)
		}
	}
}

// listTheRest lists what no field of an order is about.
func (b *bucket) listTheRest() {
	from := b.from
	if from.Website {
		b.add(ends, "The website stops working, because it needs plain HTTP. Serve the bucket through CloudFront, with a grant.")
		b.add(stays, "The website configuration stays.")
	}
	if from.Accelerated {
		b.add(stays, "Transfer acceleration stays on.")
	}
	if from.RequesterPays {
		b.add(stays, "Requester pays stays on.")
	}
	for _, r := range from.Unknown {
		b.add(stays, "%s stays, because an order has nothing like it.", r.Address)
	}
	for _, r := range from.Conflicts {
		b.add(toDo, "%s and another resource set the same thing. The order follows this one. Run terraform apply -refresh-only, and check which one S3 has.", r.Address)
	}
	if !slices.Contains(stockRegions, from.Region) {
		b.add(notes, "The platform's package must offer the region %s.", from.Region)
	}
	if from.ForceDestroy {
		b.add(notes, "force_destroy is left out. Deleting the order keeps the bucket.")
	}
	if len(from.Users) > 0 {
		b.add(notes, "Objects and access points stay in Terraform: %d here, such as %s. If you delete their code, Terraform destroys them.", len(from.Users), from.Users[0].Address)
	}
}
