variable "stage" {
  default = "pilot"
}

resource "google_project" "shop" {
  project_id      = "web-shop"
  name            = "Shop ${var.stage}"
  folder_id       = var.stage == "pilot" ? "1001" : "1002"
  billing_account = "012345-567890-ABCDEF"
  labels          = { stage = var.stage }
  deletion_policy = "DELETE"
}

resource "google_project_service" "apis" {
  for_each           = toset(["cloudkms.googleapis.com", "pubsub.googleapis.com"])
  project            = google_project.shop.project_id
  service            = each.key
  disable_on_destroy = true
}

resource "google_service_account" "nodes" {
  project      = google_project.shop.project_id
  account_id   = "cluster-nodes"
  display_name = "Nodes, ${var.stage}"
  description  = "Runs the ${var.stage} cluster"
}

resource "google_project_iam_member" "nodes" {
  for_each = toset(["roles/logging.logWriter", "roles/monitoring.metricWriter"])
  project  = google_project.shop.project_id
  role     = each.key
  member   = google_service_account.nodes.member
}

resource "google_project_iam_member" "contractor" {
  project = google_project.shop.project_id
  role    = "roles/viewer"
  member  = "user:contractor@example.com"
  condition {
    title      = "until-2040"
    expression = "request.time < timestamp('2040-01-01T00:00:00Z')"
  }
}

resource "google_service_account_iam_binding" "users" {
  service_account_id = google_service_account.nodes.name
  role               = "roles/iam.serviceAccountUser"
  members            = ["group:${var.stage}@example.com"]
}

resource "google_kms_key_ring" "shop" {
  project  = google_project.shop.project_id
  name     = "shop"
  location = "us-central1"
}

resource "google_kms_crypto_key" "disks" {
  name            = "disks"
  key_ring        = google_kms_key_ring.shop.id
  rotation_period = var.stage == "pilot" ? "2592000s" : "7776000s"
  labels          = { stage = var.stage }
}

resource "google_kms_crypto_key_version" "spare" {
  crypto_key = google_kms_crypto_key.disks.id
  state      = var.stage == "pilot" ? "ENABLED" : "DISABLED"
}

resource "google_kms_key_ring_iam_member" "auditors" {
  key_ring_id = google_kms_key_ring.shop.id
  role        = "roles/cloudkms.viewer"
  member      = "group:auditors@example.com"
}

resource "google_kms_crypto_key_iam_member" "nodes" {
  crypto_key_id = google_kms_crypto_key.disks.id
  role          = "roles/cloudkms.cryptoKeyEncrypterDecrypter"
  member        = google_service_account.nodes.member
}

resource "google_gke_hub_membership" "shop" {
  project       = google_project.shop.project_id
  membership_id = "shop"
  labels        = { stage = var.stage }
  endpoint {
    gke_cluster {
      resource_link = "projects/web-shop/locations/us-central1/clusters/shop"
    }
  }
  authority {
    issuer = "https://container.googleapis.com/v1/projects/web-shop/locations/us-central1/clusters/shop"
  }
}

resource "google_gke_hub_membership_iam_member" "viewers" {
  project       = google_project.shop.project_id
  location      = google_gke_hub_membership.shop.location
  membership_id = google_gke_hub_membership.shop.membership_id
  role          = "roles/gkehub.viewer"
  member        = "group:auditors@example.com"
}
