# All in one resource, as version 3 of the provider had it.
resource "aws_s3_bucket" "inline" {
  bucket = "inline"
  tags   = { cost-center = "4712", managed-by = "terraform" }
  acl    = "public-read"

  versioning { enabled = true }
  website { index_document = "index.html" }

  logging {
    target_bucket = "acme-logs-euc1"
    target_prefix = "inline/"
  }

  cors_rule {
    allowed_origins = ["https://www.example.com"]
    allowed_methods = ["GET"]
  }
  cors_rule {
    allowed_origins = ["https://Shop.example.com/"]
    allowed_methods = ["POST"]
  }

  server_side_encryption_configuration {
    rule {
      apply_server_side_encryption_by_default { sse_algorithm = "aws:kms" }
    }
  }

  lifecycle_rule {
    id                                     = "uploads"
    enabled                                = true
    abort_incomplete_multipart_upload_days = 30
  }
  lifecycle_rule {
    id      = "scratch"
    enabled = true
    prefix  = "tmp/"
    expiration { days = 7 }
    noncurrent_version_expiration { days = 1 }
  }
  lifecycle_rule {
    id      = "paused"
    enabled = false
    prefix  = "exports/"
    expiration { days = 2 }
  }

  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [
      { Sid = "Public", Effect = "Allow", Principal = "*", Action = "s3:GetObject", Resource = "arn:aws:s3:::inline/exports/*" },
      {
        Sid       = "Apps", Effect = "Allow", Action = ["s3:GetObject", "s3:PutObject"], Resource = "arn:aws:s3:::inline/tmp/*"
        Principal = { AWS = ["arn:aws:iam::111122223333:role/app", "arn:aws:iam::111122223333:user/backup"] }
      },
    ]
  })
}

# Both forms at once.
resource "aws_s3_bucket" "mixed" {
  bucket = "mixed"
  tags   = { cost-center = "4713" }
  versioning { enabled = true }
}

resource "aws_s3_bucket_lifecycle_configuration" "mixed" {
  bucket = aws_s3_bucket.mixed.id
  rule {
    id     = "tagged"
    status = "Enabled"
    filter {
      tag {
        key   = "temporary"
        value = "true"
      }
    }
    expiration { days = 3 }
  }
}

resource "aws_s3_bucket_notification" "mixed" {
  bucket = aws_s3_bucket.mixed.id
  queue {
    queue_arn     = "arn:aws:sqs:eu-central-1:111122223333:uploads"
    events        = ["s3:ObjectCreated:Put"]
    filter_prefix = "day%3D1/"
    filter_suffix = ".jpg"
  }
}

resource "aws_s3_bucket_replication_configuration" "mixed" {
  depends_on = [module.team]
  bucket     = aws_s3_bucket.mixed.id
  role       = "arn:aws:iam::111122223333:role/replication"
  rule {
    id     = "copy"
    status = "Enabled"
    filter { prefix = "exports/" }
    delete_marker_replication { status = "Enabled" }
    destination {
      bucket        = "arn:aws:s3:::nested-shared"
      storage_class = "STANDARD_IA"
    }
  }
}

resource "aws_s3_bucket_metric" "mixed" {
  bucket = aws_s3_bucket.mixed.id
  name   = "EntireBucket"
}

resource "aws_s3_bucket_inventory" "mixed" {
  bucket                   = aws_s3_bucket.mixed.id
  name                     = "weekly"
  included_object_versions = "Current"
  schedule { frequency = "Weekly" }
  destination {
    bucket {
      format     = "Parquet"
      bucket_arn = "arn:aws:s3:::acme-logs-euc1"
    }
  }
}
