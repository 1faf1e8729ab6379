# Split resources that an order can say exactly.
resource "aws_s3_bucket" "exact" {
  bucket = "exact"
  tags   = { cost-center = "4711", project = "apollo" }
}

resource "aws_s3_bucket_versioning" "exact" {
  bucket = aws_s3_bucket.exact.id
  versioning_configuration { status = "Enabled" }
}

resource "aws_s3_bucket_server_side_encryption_configuration" "exact" {
  bucket = aws_s3_bucket.exact.id
  rule {
    bucket_key_enabled = true
    apply_server_side_encryption_by_default {
      sse_algorithm     = "aws:kms"
      kms_master_key_id = "arn:aws:kms:eu-central-1:111122223333:key/1234abcd"
    }
  }
}

resource "aws_s3_bucket_object_lock_configuration" "exact" {
  bucket = aws_s3_bucket_versioning.exact.bucket
  rule {
    default_retention {
      mode = "COMPLIANCE"
      days = 14
    }
  }
}

resource "aws_s3_bucket_lifecycle_configuration" "exact" {
  bucket = aws_s3_bucket.exact.id
  rule {
    id     = "exports"
    status = "Enabled"
    filter { prefix = "exports/" }
    expiration { days = 365 }
    transition {
      days          = 30
      storage_class = "STANDARD_IA"
    }
  }
  rule {
    id     = "versions"
    status = "Enabled"
    filter {}
    noncurrent_version_expiration { noncurrent_days = 90 }
    noncurrent_version_transition {
      noncurrent_days = 40
      storage_class   = "GLACIER"
    }
  }
}

resource "aws_s3_bucket_cors_configuration" "exact" {
  bucket = aws_s3_bucket.exact.id
  cors_rule {
    allowed_origins = ["https://app.example.com"]
    allowed_methods = ["GET", "PUT"]
    allowed_headers = ["*"]
    expose_headers  = ["ETag"]
    max_age_seconds = 600
  }
}

resource "aws_s3_bucket_notification" "exact" {
  bucket      = aws_s3_bucket.exact.id
  eventbridge = true
}

resource "aws_s3_bucket_logging" "exact" {
  bucket        = aws_s3_bucket.exact.id
  target_bucket = "acme-logs-euc1"
  target_prefix = "s3-access/"
  target_object_key_format {
    partitioned_prefix { partition_date_source = "EventTime" }
  }
}

resource "aws_s3_bucket_policy" "exact" {
  bucket = aws_s3_bucket.exact.id
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        Sid       = "TLS", Effect = "Deny", Principal = "*", Action = "s3:*", Resource = ["arn:aws:s3:::exact", "arn:aws:s3:::exact/*"]
        Condition = { Bool = { "aws:SecureTransport" = "false" } }
      },
      { Sid = "KeepVersions", Effect = "Deny", Principal = "*", Action = "s3:DeleteObjectVersion", Resource = "arn:aws:s3:::exact/*" },
      {
        Sid      = "Auditor", Effect = "Allow", Principal = { AWS = "arn:aws:iam::111122223333:role/auditor" }, Action = ["s3:Get*", "s3:List*"]
        Resource = ["arn:aws:s3:::exact", "arn:aws:s3:::exact/*"]
      },
      {
        Sid       = "CDN", Effect = "Allow", Principal = { Service = "cloudfront.amazonaws.com" }, Action = "s3:GetObject", Resource = "arn:aws:s3:::exact/exports/*"
        Condition = { StringEquals = { "AWS:SourceArn" = "arn:aws:cloudfront::111122223333:distribution/E2ABCDEF" } }
      },
    ]
  })
}

data "aws_s3_bucket" "logs" {
  bucket = "acme-logs-euc1"
}

module "team" {
  source = "./modules/team"
}
