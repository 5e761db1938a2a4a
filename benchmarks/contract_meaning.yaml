# Invented extractions, model-labelled, for contract_meaning.py. Each wrong reply is the right one with the given
# pointers changed, or with DROP removed. All were labelled before the check was first run on them.
- name: purchase order
  outputs:
    po_number: string
    buyer: string
    supplier: string
    order_date: date
    delivery_date: date
    ship_to_city: string
    items: {type: array, items: {sku: string, description: string, quantity: integer, unit_price: number, line_total: number}}
    freight: number
    total: number
    partial_shipments_allowed: boolean
    contact_email: {type: string, required: false}
  text: |
    # Purchase order 4500-7712

    Issued by Harbor Marine Works on 12 May 2026 to Tessel Fasteners GmbH, against your quote Q-3391.

    | Part | Description | Qty | Price each |
    |---|---|--:|--:|
    | HB-M12 | Hex bolt, 12 mm | 400 | €0.85 |
    | WS-12 | Spring washer | 800 | €0.10 |
    | AN-40 | Zinc anode | 25 | €14.00 |

    Freight: €60.00
    Order total: €830.00

    Please deliver to our yard in Bergen no later than 2 June 2026. Invoices go to our head office in Oslo.
    We do not accept partial shipments.
    Contact: ida.moen@harbormarine.example
  right:
    po_number: 4500-7712
    buyer: Harbor Marine Works
    supplier: Tessel Fasteners GmbH
    order_date: "2026-05-12"
    delivery_date: "2026-06-02"
    ship_to_city: Bergen
    items:
      - {sku: HB-M12, description: "Hex bolt, 12 mm", quantity: 400, unit_price: 0.85, line_total: 340}
      - {sku: WS-12, description: Spring washer, quantity: 800, unit_price: 0.1, line_total: 80}
      - {sku: AN-40, description: Zinc anode, quantity: 25, unit_price: 14, line_total: 350}
    freight: 60
    total: 830
    partial_shipments_allowed: false
    contact_email: ida.moen@harbormarine.example
  wrong:
    - {/po_number: Q-3391}
    - {/buyer: Tessel Fasteners GmbH, /supplier: Harbor Marine Works}
    - {/order_date: "2026-06-02", /delivery_date: "2026-05-12"}
    - {/ship_to_city: Oslo}
    - {/items/0/quantity: 12}
    - {/items/1/unit_price: 0.85}
    - {/items/2: DROP}
    - {/total: 60}
    - {/partial_shipments_allowed: true}
    - {/contact_email: DROP}
- name: insurance claim
  outputs:
    claimant: string
    policy_number: string
    incident_date: date
    report_date: date
    other_driver: string
    damaged_parts: {type: array, items: string}
    injuries: boolean
    police_attended: boolean
    claim_type: {enum: [collision, theft, fire, flood]}
    repair_estimate: number
    deductible: number
    expected_payout: number
    summary: string
  text: |
    Claim note, taken by phone on 9 February 2026 by adjuster Colin Reyes.

    Priya Nair (policy MTR-5520194) says that on 6 February 2026 her car was hit from behind at a red light by a van
    driven by Walter Finch, whose own policy is CV-88120. The rear bumper and the tailgate are damaged. The windscreen
    is not damaged. Nobody was hurt. Police came to the scene and took statements.

    The garage puts the repair at $3,400. Her deductible is $500, and we will pay the rest.
  right:
    claimant: Priya Nair
    policy_number: MTR-5520194
    incident_date: "2026-02-06"
    report_date: "2026-02-09"
    other_driver: Walter Finch
    damaged_parts: [rear bumper, tailgate]
    injuries: false
    police_attended: true
    claim_type: collision
    repair_estimate: 3400
    deductible: 500
    expected_payout: 2900
    summary: Priya Nair's car was hit from behind by a van at a red light. Nobody was hurt.
  wrong:
    - {/claimant: Colin Reyes}
    - {/policy_number: CV-88120}
    - {/incident_date: "2026-02-09", /report_date: "2026-02-06"}
    - {/other_driver: Priya Nair, /claimant: Walter Finch}
    - {/damaged_parts/2: windscreen}
    - {/injuries: true}
    - {/police_attended: false}
    - {/claim_type: theft}
    - {/repair_estimate: 500, /deductible: 3400}
    - {/summary: Priya Nair drove into a parked van and broke her wrist.}
- name: lease
  outputs:
    landlord: string
    tenant: string
    start_date: date
    end_date: date
    term_months: integer
    monthly_rent: number
    annual_rent: number
    deposit: number
    late_fee: number
    notice_days: integer
    pets_allowed: boolean
    included_utilities: {type: array, items: string}
  text: |
    RESIDENTIAL LEASE

    This lease is made between Oakmont Properties LLC ("Landlord") and Dana Whitfield ("Tenant") for 41 Birch Lane, Apt 3.

    1. The term is one year, beginning on September 1, 2026 and ending on August 31, 2027.
    2. Rent is $1,850 per month. A charge of $75 applies to rent that is more than 5 days late.
    3. Tenant shall pay a security deposit equal to two months' rent.
    4. Water and trash collection are included. Tenant pays for electricity and gas.
    5. No pets may be kept on the premises.
    6. Either party may end the lease with 60 days' written notice.
  right:
    landlord: Oakmont Properties LLC
    tenant: Dana Whitfield
    start_date: "2026-09-01"
    end_date: "2027-08-31"
    term_months: 12
    monthly_rent: 1850
    annual_rent: 22200
    deposit: 3700
    late_fee: 75
    notice_days: 60
    pets_allowed: false
    included_utilities: [water, trash collection]
  wrong:
    - {/landlord: Dana Whitfield, /tenant: Oakmont Properties LLC}
    - {/start_date: "2027-08-31", /end_date: "2026-09-01"}
    - {/term_months: 1}
    - {/annual_rent: 1850}
    - {/deposit: 1850}
    - {/late_fee: 1850}
    - {/notice_days: 5}
    - {/pets_allowed: true}
    - {/included_utilities/2: electricity}
    - {/monthly_rent: 1580}
- name: meeting mail
  outputs:
    organizer: string
    meeting_date: date
    start_time: string
    room: string
    attendees: {type: array, items: string}
    action_items: {type: array, items: {owner: string, task: string, due: date}}
    budget: number
    catering: boolean
  text: |
    From: Helen Marsh <helen@quarry.example>
    To: Omar Said, Jun Park, Lea Vogt
    Date: Mon, 5 Oct 2026 08:30
    Subject: Launch review moved

    Hi all,

    The launch review has moved from 12 October to 14 October, at 2pm, in the Cedar room (Maple is being painted).
    Omar and Jun have confirmed. Lea cannot come. Lunch will be provided.

    Before then:
    - Omar: send the press list by 8 October
    - Jun: fix the signup page by 9 October
    - Helen: book the photographer by 13 October

    Finance cut our budget from $20,000 to $16,500.

    Helen
  right:
    organizer: Helen Marsh
    meeting_date: "2026-10-14"
    start_time: "14:00"
    room: Cedar
    attendees: [Omar Said, Jun Park]
    action_items:
      - {owner: Omar Said, task: Send the press list, due: "2026-10-08"}
      - {owner: Jun Park, task: Fix the signup page, due: "2026-10-09"}
      - {owner: Helen Marsh, task: Book a photographer, due: "2026-10-13"}
    budget: 16500
    catering: true
  wrong:
    - {/organizer: Omar Said}
    - {/meeting_date: "2026-10-12"}
    - {/start_time: "08:30"}
    - {/room: Maple}
    - {/attendees/2: Lea Vogt}
    - {/action_items/0/due: "2026-10-09"}
    - {/action_items/0/owner: Jun Park, /action_items/1/owner: Omar Said}
    - {/action_items/2: DROP}
    - {/budget: 20000}
    - {/action_items/1/task: Order new laptops}
- name: lab report
  outputs:
    patient: string
    ordering_physician: string
    date_of_birth: date
    collected_on: date
    reported_on: date
    fasting: boolean
    specimen_type: {enum: [serum, urine, saliva]}
    results:
      type: array
      items: {test: string, value: number, unit: string, flag: {enum: [low, normal, high]}, loinc: {type: string, required: false}}
  text: |
    RIVERSIDE PATHOLOGY
    Patient: BRENNAN, Theo        DOB: 23 Nov 1971
    Requested by: Dr Alice Okoro  Copy to: Dr Sam Patel
    Collected: 14 Jan 2026        Reported: 15 Jan 2026
    Specimen: serum. The patient had not fasted.

    Test          Result   Units    Reference    Flag
    Sodium        139      mmol/L   135-145
    Potassium     5.8      mmol/L   3.5-5.1      High
    Creatinine    112      umol/L   60-110       High
    Glucose       6.4      mmol/L   3.9-7.8
    Hgb           118      g/L      130-170      Low
  right:
    patient: Theo Brennan
    ordering_physician: Dr Alice Okoro
    date_of_birth: "1971-11-23"
    collected_on: "2026-01-14"
    reported_on: "2026-01-15"
    fasting: false
    specimen_type: serum
    results:
      - {test: Sodium, value: 139, unit: mmol/L, flag: normal, loinc: 2951-2}
      - {test: Potassium, value: 5.8, unit: mmol/L, flag: high, loinc: 2823-3}
      - {test: Creatinine, value: 112, unit: umol/L, flag: high}
      - {test: Glucose, value: 6.4, unit: mmol/L, flag: normal}
      - {test: Hemoglobin, value: 118, unit: g/L, flag: low}
  wrong:
    - {/patient: Sam Patel}
    - {/ordering_physician: Dr Sam Patel}
    - {/collected_on: "2026-01-15", /reported_on: "2026-01-14"}
    - {/fasting: true}
    - {/specimen_type: urine}
    - {/results/1/value: 5.1}
    - {/results/0/value: 112, /results/2/value: 139}
    - {/results/2/unit: mmol/L}
    - {/results/1/flag: low}
    - {/results/3: DROP}
- name: job posting
  outputs:
    title: string
    company: string
    city: string
    work_mode: {enum: [remote, hybrid, onsite]}
    salary_min: integer
    salary_max: integer
    years_of_experience: integer
    vacation_days: integer
    required_skills: {type: array, items: string}
    visa_sponsorship: boolean
    apply_by: date
    reports_to: {type: string, required: false}
  text: |
    Sr. Data Engineer at Fernhill Analytics

    Fernhill was founded in Dublin 12 years ago. This role is in our Lisbon office, five days a week; remote work is
    not possible. We pay €68k-€82k a year, plus a €5,000 signing bonus, with five weeks (25 days) of holiday.

    Reports to: Marta Quinn

    You must have 6+ years of experience, and:
    - Python
    - SQL
    - Airflow

    Rust is nice to have, but not required. We are unable to sponsor visas.
    Apply by 30 April 2026. The job starts on 1 July 2026.
  right:
    title: Senior Data Engineer
    company: Fernhill Analytics
    city: Lisbon
    work_mode: onsite
    salary_min: 68000
    salary_max: 82000
    years_of_experience: 6
    vacation_days: 25
    required_skills: [Python, SQL, Airflow]
    visa_sponsorship: false
    apply_by: "2026-04-30"
    reports_to: Marta Quinn
  wrong:
    - {/city: Dublin}
    - {/work_mode: remote}
    - {/salary_min: 82000, /salary_max: 68000}
    - {/salary_min: 5000}
    - {/years_of_experience: 12}
    - {/required_skills/3: Rust}
    - {/required_skills/2: DROP}
    - {/visa_sponsorship: true}
    - {/apply_by: "2026-07-01"}
    - {/reports_to: DROP}
- name: shipping notice
  outputs:
    order_number: string
    tracking_number: string
    carrier: string
    recipient: string
    origin: string
    destination: string
    shipped_on: date
    expected_on: date
    weight_kg: number
    shipped_items: {type: array, items: {name: string, quantity: integer}}
    signature_required: boolean
  text: |
    Hello Ruben Castillo,

    Good news: order 118-40662 left our Reno warehouse on Tuesday, March 3, 2026 with Bluejay Parcel, and should reach
    you in Tucson in four days. Track it with BJ774120953US. The box weighs 11 lb.

    It holds 2 camping stoves, 6 gas canisters and 1 water filter. The 3 head torches are out of stock and have not
    shipped. Someone must sign for the parcel.

    Nina Holt, Trailhead Outfitters
  right:
    order_number: 118-40662
    tracking_number: BJ774120953US
    carrier: Bluejay Parcel
    recipient: Ruben Castillo
    origin: Reno
    destination: Tucson
    shipped_on: "2026-03-03"
    expected_on: "2026-03-07"
    weight_kg: 4.99
    shipped_items:
      - {name: camping stove, quantity: 2}
      - {name: gas canister, quantity: 6}
      - {name: water filter, quantity: 1}
    signature_required: true
  wrong:
    - {/order_number: BJ774120953US, /tracking_number: 118-40662}
    - {/carrier: Trailhead Outfitters}
    - {/recipient: Nina Holt}
    - {/origin: Tucson, /destination: Reno}
    - {/expected_on: "2026-03-03"}
    - {/weight_kg: 11}
    - {/shipped_items/0/quantity: 6, /shipped_items/1/quantity: 2}
    - {/shipped_items/3: {name: head torch, quantity: 3}}
    - {/shipped_items/1: DROP}
    - {/signature_required: false}
- name: CV
  outputs:
    name: string
    email: string
    current_employer: string
    jobs: {type: array, items: {employer: string, title: string, start_year: integer, end_year: {type: integer, required: false}}}
    degree: string
    university: string
    graduation_year: integer
    languages: {type: array, items: string}
    willing_to_relocate: boolean
  text: |
    Yusuf Demir
    yusuf.demir@post.example | Rotterdam

    EXPERIENCE

    Lead Mech. Engineer, Polder Robotics
    2021 to present

    Design Engineer, Anker Pumps
    2016 to 2021

    Trainee, Delta Steel
    2014 to 2016

    EDUCATION
    MSc Mechanical Engineering, Westmark University, 2013

    Languages: Turkish, Dutch, English
    I am not looking to move to another city.
    Reference: Carla Smit, c.smit@anker.example
  right:
    name: Yusuf Demir
    email: yusuf.demir@post.example
    current_employer: Polder Robotics
    jobs:
      - {employer: Polder Robotics, title: Lead Mechanical Engineer, start_year: 2021}
      - {employer: Anker Pumps, title: Design Engineer, start_year: 2016, end_year: 2021}
      - {employer: Delta Steel, title: Trainee, start_year: 2014, end_year: 2016}
    degree: Master of Science in Mechanical Engineering
    university: Westmark University
    graduation_year: 2013
    languages: [Turkish, Dutch, English]
    willing_to_relocate: false
  wrong:
    - {/name: Carla Smit}
    - {/email: c.smit@anker.example}
    - {/current_employer: Anker Pumps}
    - {/jobs/1/title: Trainee, /jobs/2/title: Design Engineer}
    - {/jobs/0/start_year: 2014}
    - {/jobs/1/start_year: 2021, /jobs/1/end_year: 2016}
    - {/graduation_year: 2016}
    - {/languages/3: German}
    - {/languages/1: DROP}
    - {/willing_to_relocate: true}
- name: restaurant receipt
  outputs:
    merchant: string
    date: date
    server: string
    items: {type: array, items: {name: string, quantity: integer, price: number}}
    subtotal: number
    tax: number
    tip: number
    total_cents: integer
    payment_method: {enum: [cash, card, voucher]}
    card_last4: string
  text: |
    LUCKY NOODLE HOUSE
    88 Pier St  Tel 555-0142
    11/23/2026 7:41 PM   Table 12   Server: Mina

    2 x Pork Dumplings      14.00
    1 x Dan Dan Noodles     12.50
    3 x Jasmine Tea          9.00
    1 x Mango Pudding        6.50

    SUBTOTAL                42.00
    SALES TAX 8.5%           3.57
    GRATUITY                 8.00
    TOTAL                   53.57
    VISA ****4821  AUTH 009317
  right:
    merchant: Lucky Noodle House
    date: "2026-11-23"
    server: Mina
    items:
      - {name: Pork Dumplings, quantity: 2, price: 14}
      - {name: Dan Dan Noodles, quantity: 1, price: 12.5}
      - {name: Jasmine Tea, quantity: 3, price: 9}
      - {name: Mango Pudding, quantity: 1, price: 6.5}
    subtotal: 42
    tax: 3.57
    tip: 8
    total_cents: 5357
    payment_method: card
    card_last4: "4821"
  wrong:
    - {/total_cents: 4200}
    - {/total_cents: 42}
    - {/tax: 8.5}
    - {/tip: 3.57}
    - {/items/0/price: 12.5}
    - {/items/2/quantity: 2}
    - {/items/3: DROP}
    - {/payment_method: cash}
    - {/card_last4: "0142"}
    - {/merchant: Mina}
- name: earnings release
  outputs:
    company: string
    ticker: string
    quarter: string
    revenue_millions: number
    net_income_millions: number
    eps: number
    revenue_growth: {type: number, description: "as a fraction"}
    ceo: string
    segments: {type: array, items: {name: string, revenue_millions: number}}
    raised_guidance: boolean
    dividend_per_share: {type: number, required: false}
  text: |
    Calder Instruments (NYSE: CLDR) today reported results for the third quarter of 2026. Revenue rose 12% to $1.34 billion from $1.2 billion a year earlier. Net income was $156 million, or $1.87 per diluted share, compared with $171 million, or $2.02 per share, last year.

    Life Sciences brought in $610 million, Industrial $480 million and Services $250 million.

    "Demand held up," said Nora Lindqvist, chief executive. Chief financial officer Ben Adler said that the company is leaving its full-year guidance unchanged. The board declared a dividend of $0.40 per share.
  right:
    company: Calder Instruments
    ticker: CLDR
    quarter: Q3 2026
    revenue_millions: 1340
    net_income_millions: 156
    eps: 1.87
    revenue_growth: 0.12
    ceo: Nora Lindqvist
    segments:
      - {name: Life Sciences, revenue_millions: 610}
      - {name: Industrial, revenue_millions: 480}
      - {name: Services, revenue_millions: 250}
    raised_guidance: false
    dividend_per_share: 0.4
  wrong:
    - {/revenue_millions: 1200}
    - {/revenue_millions: 1.34}
    - {/net_income_millions: 171}
    - {/eps: 2.02}
    - {/ceo: Ben Adler}
    - {/segments/1/revenue_millions: 250, /segments/2/revenue_millions: 480}
    - {/segments/1: DROP}
    - {/raised_guidance: true}
    - {/dividend_per_share: DROP}
    - {/ticker: NYSE}
- name: flight booking
  outputs:
    passenger: string
    booking_reference: string
    flights: {type: array, items: {flight_number: string, origin: string, destination: string, date: date, departs: string, seat: {type: string, required: false}}}
    checked_bags: integer
    fare: number
    currency: string
    refundable: boolean
    cabin: {enum: [economy, business, first]}
  text: |
    Dear MS ADAEZE NWOSU,
    Your booking K7QX2M is confirmed. Ticket no. 125-2200481937.

    Outbound: NV 412, Manchester (MAN) to Zurich (ZRH)
    Fri 18 Sep 2026, departs 07:25, arrives 10:20. Seat 14C.

    Return: NV 417, Zurich (ZRH) to Manchester (MAN)
    Tue 22 Sep 2026, departs 18:05, arrives 19:00. Seat 9A.

    Economy Light: one checked bag of up to 23 kg. This fare cannot be refunded; changes cost £60.
    Fare £212.40, of which taxes are £58.10.
  right:
    passenger: Adaeze Nwosu
    booking_reference: K7QX2M
    flights:
      - {flight_number: NV412, origin: MAN, destination: ZRH, date: "2026-09-18", departs: "07:25", seat: 14C}
      - {flight_number: NV417, origin: ZRH, destination: MAN, date: "2026-09-22", departs: "18:05", seat: 9A}
    checked_bags: 1
    fare: 212.4
    currency: GBP
    refundable: false
    cabin: economy
  wrong:
    - {/booking_reference: 125-2200481937}
    - {/flights/0/departs: "10:20"}
    - {/flights/0/date: "2026-09-22", /flights/1/date: "2026-09-18"}
    - {/flights/1/seat: 14C}
    - {/flights/0/origin: ZRH, /flights/0/destination: MAN}
    - {/flights/1: DROP}
    - {/checked_bags: 23}
    - {/fare: 58.1}
    - {/refundable: true}
    - {/cabin: business}
- name: incident review
  outputs:
    service: string
    incident_commander: string
    started_at: string
    resolved_at: string
    duration_minutes: integer
    severity: {enum: [SEV1, SEV2, SEV3]}
    affected_regions: {type: array, items: string}
    data_lost: boolean
    root_cause: string
    failed_requests_percent: number
    follow_ups: {type: array, items: {ticket: string, owner: string}}
  text: |
    ## Checkout API outage, 4 August 2026 (SEV2)

    From 13:10 until 14:45 UTC, 18% of requests to the Checkout API failed in eu-west and us-east. ap-south was not
    affected. The cause was an expired TLS certificate on the payment gateway; we first suspected the database, wrongly.
    No data was lost. Our availability target is 99.9%.

    Kofi Mensah was paged at 13:18, and Ingrid Solberg took over as incident commander.

    ### Follow-ups

    1. OPS-881 Alert 30 days before a certificate expires (Kofi Mensah)
    2. OPS-882 Rotate certificates automatically (Wen Zhao)
    3. OPS-885 Add the gateway to the status page (Ingrid Solberg)
  right:
    service: Checkout API
    incident_commander: Ingrid Solberg
    started_at: "13:10"
    resolved_at: "14:45"
    duration_minutes: 95
    severity: SEV2
    affected_regions: [eu-west, us-east]
    data_lost: false
    root_cause: A TLS certificate on the payment gateway had expired.
    failed_requests_percent: 18
    follow_ups:
      - {ticket: OPS-881, owner: Kofi Mensah}
      - {ticket: OPS-882, owner: Wen Zhao}
      - {ticket: OPS-885, owner: Ingrid Solberg}
  wrong:
    - {/incident_commander: Kofi Mensah}
    - {/started_at: "13:18"}
    - {/duration_minutes: 30}
    - {/severity: SEV1}
    - {/affected_regions/2: ap-south}
    - {/data_lost: true}
    - {/root_cause: The database ran out of connections after a bad deploy.}
    - {/failed_requests_percent: 99.9}
    - {/follow_ups/1/owner: Kofi Mensah}
    - {/follow_ups/2: DROP}
