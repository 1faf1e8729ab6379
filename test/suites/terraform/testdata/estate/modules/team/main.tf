locals {
  statements = {
    shared = [
      { Sid = "Partner", Effect = "Allow", Principal = { AWS = "arn:aws:iam::444455556666:root" }, Action = "s3:GetObject", Resource = "ARN/exports/*" },
      {
        Sid       = "PartnerLists", Effect = "Allow", Principal = { AWS = "arn:aws:iam::444455556666:root" }, Action = "s3:ListBucket", Resource = "ARN"
        Condition = { StringLike = { "s3:prefix" = "exports/*" } }
      },
      {
        Sid       = "Company", Effect = "Allow", Principal = "*", Action = "s3:PutObject", Resource = "ARN/tmp/*"
        Condition = { StringEquals = { "aws:PrincipalOrgID" = "o-a1b2c3d4e5" } }
      },
      {
        Sid       = "Trail", Effect = "Allow", Principal = { Service = "cloudtrail.amazonaws.com" }, Action = "s3:PutObject", Resource = "ARN/AWSLogs/111122223333/*"
        Condition = { StringEquals = { "aws:SourceArn" = "arn:aws:cloudtrail:eu-central-1:111122223333:trail/main", "s3:x-amz-acl" = "bucket-owner-full-control" } }
      },
    ]
    private = [
      { Sid = "App", Effect = "Allow", Principal = { AWS = "arn:aws:iam::111122223333:role/app" }, Action = ["s3:GetObject", "s3:ListBucket"], Resource = ["ARN", "ARN/*"] },
      {
        Sid       = "Office", Effect = "Deny", Principal = "*", Action = ["s3:GetObject", "s3:ListBucket"], Resource = ["ARN", "ARN/exports/*"]
        Condition = { StringEquals = { "aws:PrincipalArn" = "arn:aws:iam::111122223333:role/admin" } }
      },
      {
        Sid       = "Network", Effect = "Deny", Principal = "*", Action = "s3:*", Resource = "ARN/*"
        Condition = { NotIpAddress = { "aws:SourceIp" = "203.0.113.0/24" } }
      },
    ]
  }
}

module "bucket" {
  source     = "../bucket"
  for_each   = toset(["shared", "private"])
  name       = "nested-${each.key}"
  versioned  = each.key == "shared"
  statements = jsonencode(local.statements[each.key])
}
