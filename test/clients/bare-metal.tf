# One user cluster for each kind of load balancer. Optional fields are left out, so that a stray default shows as drift.

variable "release" { default = "1.35.600-gke.141" }

locals {
  subnets = { admin = "10.200.0", metal = "10.200.1", bgp = "10.200.2", manual = "10.200.3" }
}

resource "google_gkeonprem_bare_metal_admin_cluster" "admin" {
  name               = "admin"
  location           = "us-central1"
  bare_metal_version = var.release

  control_plane {
    control_plane_node_pool_config {
      node_pool_config {
        node_configs { node_ip = "${local.subnets.admin}.2" }
      }
    }
  }
}

resource "google_gkeonprem_bare_metal_cluster" "plant" {
  for_each = toset(["metal", "bgp", "manual"])

  name                     = each.key
  location                 = "us-central1"
  bare_metal_version       = var.release
  admin_cluster_membership = google_gkeonprem_bare_metal_admin_cluster.admin.fleet[0].membership

  network_config {
    advanced_networking = each.key == "bgp"
    island_mode_cidr {
      pod_address_cidr_blocks     = ["192.168.0.0/16"]
      service_address_cidr_blocks = ["10.96.0.0/20"]
    }
  }

  control_plane {
    control_plane_node_pool_config {
      node_pool_config {
        node_configs { node_ip = "${local.subnets[each.key]}.2" }
      }
    }
  }

  load_balancer {
    port_config { control_plane_load_balancer_port = 443 }
    vip_config {
      control_plane_vip = "${local.subnets[each.key]}.100"
      ingress_vip       = "${local.subnets[each.key]}.112"
    }

    dynamic "metal_lb_config" {
      for_each = each.key == "metal" ? [1] : []
      content {
        address_pools {
          pool      = "front"
          addresses = ["${local.subnets.metal}.112/28", "fd00:1::f/128"]
        }
        load_balancer_node_pool_config {
          node_pool_config {
            node_configs { node_ip = "${local.subnets.metal}.5" }
          }
        }
      }
    }

    dynamic "bgp_lb_config" {
      for_each = each.key == "bgp" ? [1] : []
      content {
        asn = 65001
        bgp_peer_configs {
          asn        = 65000
          ip_address = "${local.subnets.bgp}.254"
        }
        address_pools {
          pool      = "front"
          addresses = ["${local.subnets.bgp}.112-${local.subnets.bgp}.120"]
        }
        load_balancer_node_pool_config {
          node_pool_config {
            node_configs { node_ip = "${local.subnets.bgp}.5" }
            kubelet_config { registry_burst = 20 }
          }
        }
      }
    }

    dynamic "manual_lb_config" {
      for_each = each.key == "manual" ? [1] : []
      content { enabled = true }
    }
  }

  storage {
    lvp_share_config {
      lvp_config {
        path          = "/mnt/share"
        storage_class = "shared"
      }
    }
    lvp_node_mounts_config {
      path          = "/mnt/disks"
      storage_class = "disks"
    }
  }

  node_config { container_runtime = "CONTAINERD" }
}

resource "google_gkeonprem_bare_metal_node_pool" "line" {
  name               = "line"
  location           = "us-central1"
  bare_metal_cluster = google_gkeonprem_bare_metal_cluster.plant["metal"].name

  node_pool_config {
    node_configs { node_ip = "${local.subnets.metal}.10" }
  }
}
