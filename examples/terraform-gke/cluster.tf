resource "google_service_account" "nodes" {
  account_id   = "${var.name}-nodes"
  display_name = "Nodes of the ${var.name} cluster"
}

resource "google_project_iam_member" "nodes" {
  for_each = toset(["roles/logging.logWriter", "roles/monitoring.metricWriter", "roles/artifactregistry.reader"])

  project = data.google_project.current.project_id
  role    = each.key
  member  = google_service_account.nodes.member
}

resource "google_container_cluster" "main" {
  name                     = var.name
  location                 = var.region
  network                  = google_compute_network.main.id
  subnetwork               = google_compute_subnetwork.nodes.id
  datapath_provider        = "ADVANCED_DATAPATH"
  initial_node_count       = 1
  remove_default_node_pool = true
  deletion_protection      = false
  resource_labels          = { app = var.name }

  release_channel {
    channel = "REGULAR"
  }

  ip_allocation_policy {
    cluster_secondary_range_name  = "pods"
    services_secondary_range_name = "services"
  }

  private_cluster_config {
    enable_private_nodes   = true
    master_ipv4_cidr_block = local.control_plane_range
  }

  master_authorized_networks_config {
    dynamic "cidr_blocks" {
      for_each = var.admin_networks
      content {
        display_name = cidr_blocks.key
        cidr_block   = cidr_blocks.value
      }
    }
  }

  workload_identity_config {
    workload_pool = "${data.google_project.current.project_id}.svc.id.goog"
  }

  maintenance_policy {
    recurring_window {
      start_time = "2025-01-06T01:00:00Z"
      end_time   = "2025-01-06T05:00:00Z"
      recurrence = "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH"
    }
  }

  addons_config {
    gcs_fuse_csi_driver_config {
      enabled = true
    }
  }

  monitoring_config {
    enable_components = ["SYSTEM_COMPONENTS", "APISERVER"]
    managed_prometheus {
      enabled = true
    }
  }

  gateway_api_config {
    channel = "CHANNEL_STANDARD"
  }
}

resource "google_container_node_pool" "web" {
  name              = "web"
  cluster           = google_container_cluster.main.id
  node_count        = 2
  max_pods_per_node = 64

  node_config {
    machine_type    = var.web_machine_type
    service_account = google_service_account.nodes.email
    oauth_scopes    = ["https://www.googleapis.com/auth/cloud-platform"]
    tags            = ["${var.name}-node"]
    labels          = { tier = "web" }

    shielded_instance_config {
      enable_secure_boot = true
    }

    workload_metadata_config {
      mode = "GKE_METADATA"
    }
  }

  upgrade_settings {
    strategy = "BLUE_GREEN"
    blue_green_settings {
      node_pool_soak_duration = "1800s"
      standard_rollout_policy {
        batch_percentage    = 0.5
        batch_soak_duration = "300s"
      }
    }
  }
}

resource "google_container_node_pool" "batch" {
  name               = "batch"
  cluster            = google_container_cluster.main.id
  initial_node_count = 1

  autoscaling {
    total_min_node_count = 0
    total_max_node_count = 12
    location_policy      = "ANY"
  }

  node_config {
    machine_type    = "n2-standard-8"
    spot            = true
    service_account = google_service_account.nodes.email
    oauth_scopes    = ["https://www.googleapis.com/auth/cloud-platform"]
    tags            = ["${var.name}-node"]

    taint {
      key    = "batch"
      value  = "only"
      effect = "NO_SCHEDULE"
    }
  }
}
