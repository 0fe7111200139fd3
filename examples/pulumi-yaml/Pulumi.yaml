# One shop: an edge cluster that is left alone over the holidays, its tills, and a VPN to head office.
name: shop
runtime: yaml

config:
  zone:
    default: us-central1-edge-customer-a
  tills:
    type: integer
    default: 2

variables:
  projectNumber:
    fn::invoke:
      function: gcp:organizations:getProject
      return: number

resources:
  shop:
    type: gcp:edgecontainer:Cluster
    properties:
      location: us-central1
      labels:
        stack: ${pulumi.stack}
      fleet:
        project: projects/${projectNumber}
      authorization:
        adminUsers:
          username: platform@example.com
      networking:
        clusterIpv4CidrBlocks: [10.32.0.0/16]
        servicesIpv4CidrBlocks: [10.33.0.0/16]
      maintenancePolicy:
        window:
          recurringWindow:
            recurrence: FREQ=WEEKLY;BYDAY=TU
            window:
              startTime: 2026-01-06T01:00:00Z
              endTime: 2026-01-06T07:00:00Z
        maintenanceExclusions:
          - id: holidays
            window:
              startTime: 2027-12-20T00:00:00Z
              endTime: 2027-12-27T00:00:00Z

  checkout:
    type: gcp:edgecontainer:NodePool
    properties:
      cluster: ${shop.name}
      location: ${shop.location}
      nodeLocation: ${zone}
      nodeCount: ${tills}
      nodeConfig:
        labels:
          control-plane-version: ${shop.controlPlaneVersion}

  office:
    type: gcp:edgecontainer:VpnConnection
    properties:
      cluster: ${shop.id}
      location: ${shop.location}
      vpc: default
    options:
      dependsOn:
        - ${checkout}

outputs:
  server: https://${shop.endpoint}:${shop.port}
  authority: ${shop.clusterCaCertificate}
  vpn: ${office.details[0].state}
