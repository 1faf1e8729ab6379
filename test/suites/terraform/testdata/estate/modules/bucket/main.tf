variable "name" {}
variable "versioned" {}
variable "statements" {}

resource "aws_s3_bucket" "this" {
  count  = 1
  bucket = var.name
  tags   = { cost-center = "4714" }
}

resource "aws_s3_bucket_versioning" "this" {
  count  = var.versioned ? 1 : 0
  bucket = aws_s3_bucket.this[0].id
  versioning_configuration { status = "Enabled" }
}

resource "aws_s3_bucket_public_access_block" "this" {
  bucket                  = aws_s3_bucket.this[0].id
  block_public_acls       = true
  block_public_policy     = true
  ignore_public_acls      = var.versioned
  restrict_public_buckets = true
}

resource "aws_s3_bucket_ownership_controls" "this" {
  bucket = aws_s3_bucket.this[0].id
  rule { object_ownership = var.versioned ? "BucketOwnerEnforced" : "ObjectWriter" }
}

resource "aws_s3_bucket_policy" "this" {
  bucket = aws_s3_bucket.this[0].id
  policy = "{\"Version\": \"2012-10-17\", \"Statement\": ${replace(var.statements, "ARN", "arn:aws:s3:::${var.name}")}}"
}
